package berth.activities.node;

import berth.activities.host.MountEntry;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.temporal.StoredEntity;
import berth.workflows.effect.Effect;
import berth.workflows.ledger.Holding;
import berth.workflows.ledger.KnownSteps;
import berth.workflows.step.Reply;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import com.google.common.base.Suppliers;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Compares the ledger with the mount table, and keeps it in line with records that are known to be current. */
public final class LedgerUpkeep {
    private final NodeId node;
    private final NodeHost host;

    public LedgerUpkeep(NodeId node, NodeHost host) {
        this.node = node;
        this.host = host;
    }

    /** Reads a volume's records, and if they have all that this host did, takes over what has changed in them. */
    public Optional<StoredEntity<VolumeState>> refresh(
            VolumeId volume, Supplier<Optional<StoredEntity<VolumeState>>> read) {
        Supplier<Optional<StoredEntity<VolumeState>>> once = Suppliers.memoize(read::get);
        host.watch()
                .unlessStepped(
                        volume, once, found -> found.map(StoredEntity::state).ifPresent(this::refresh));
        return once.get();
    }

    /** Each attachment's path, and whether it is mounted now, by its uid. */
    public Map<String, AdoptRequest.Target> targets(Holding holding) {
        VolumeId volume = holding.volume().id();
        VolumePaths paths = host.folder().of(volume);
        Predicate<AttachmentName> mounted = mounted(volume);
        return holding.attachments().stream()
                .collect(Collectors.toMap(
                        Holding.Use::uid,
                        use -> new AdoptRequest.Target(
                                new Reply.Mounted(
                                        paths.target(use.name()).toString(),
                                        made(volume, use.name())
                                                .map(HeldVolume.Target::mountedAt)
                                                .orElse(null),
                                        null),
                                mounted.test(use.name()))));
    }

    /** The mount points in the data folder that belong to none of these volumes. */
    public List<String> mountsBeyond(Collection<VolumeId> volumes) {
        List<VolumePaths> known = volumes.stream().map(host.folder()::of).toList();
        return host.folder().mounts().keySet().stream()
                .filter(point -> known.stream().noneMatch(paths -> paths.contains(point)))
                .toList();
    }

    /** That fills the ledger in for the mounts of 0.1.0, and drops what a refused or forced step left in it. */
    private void refresh(VolumeState state) {
        NodeInputs inputs = new NodeInputs(state);
        KnownSteps known = inputs.known(node);
        LedgerEntry entry = host.ledger().of(state.id()).orElse(null);
        Instant mark = entry == null ? known.confirmed() : entry.mark();
        if (mark == null
                || (entry != null && !known.confirms(mark, host.ledger().heldUid(entry, state.uid())))) {
            return;
        }
        Holding old = entry == null ? null : entry.holding();
        Predicate<AttachmentName> mounted = mounted(state.id());
        NodePlacement placement = state.placementOn(node)
                .filter(each -> state.mountEffects(each).anyMatch(Effect::needsUndo))
                .orElse(null);
        List<Holding.Use> written = old == null ? List.of() : old.attachments();
        List<Attachment> held = placement == null
                ? List.of()
                : state.admittedOn(placement).stream()
                        .filter(each -> each.target().needsUndo())
                        .filter(each ->
                                written.stream().anyMatch(use -> use.uid().equals(each.uid()))
                                        || mounted.test(each.name()))
                        .toList();
        Holding current = old;
        if (placement != null && (old != null || !held.isEmpty())) {
            current = inputs.holding(placement, held);
        } else if (old != null && host.folder().of(state.id()).mounts().isEmpty()) {
            current = null;
        }
        if (entry != null || current != null) {
            host.ledger().put(new LedgerEntry(LedgerFiles.FORMAT, state.id(), mark, current));
        }
    }

    /** The mount table is read only if it is needed. A link outlives its boot, so only this boot's record counts for one. */
    private Predicate<AttachmentName> mounted(VolumeId volume) {
        VolumePaths paths = host.folder().of(volume);
        Supplier<NavigableMap<String, MountEntry>> mounts = Suppliers.memoize(paths::mounts);
        return name -> paths.targetMount(mounts.get(), name).isPresent()
                || made(volume, name)
                        .filter(target -> target.mount() == null && VolumePaths.isLinkOrDevice(paths.target(name)))
                        .isPresent();
    }

    private Optional<HeldVolume.Target> made(VolumeId volume, AttachmentName name) {
        return host.held().of(volume).flatMap(held -> held.target(name));
    }
}
