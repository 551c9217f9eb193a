package berth.worker;

import static java.util.Objects.requireNonNull;

import berth.activities.node.Ledger;
import berth.activities.node.LedgerEntry;
import berth.activities.node.LedgerUpkeep;
import berth.activities.node.NodeHost;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.report.RecoveryEntry;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.VolumeAdoption;
import berth.workflows.entity.Phase;
import berth.workflows.freeze.FreezeWorkflow;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.ledger.Holding;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.LedgerSummary;
import berth.workflows.node.rules.NodeState;
import berth.workflows.owner.OwnerWorkflow;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts what a host's ledger has into the records: first its node's, then each owner's and volume's. */
final class LedgerReporter {
    private static final int MOST_UNKNOWN_MOUNTS = 100;

    private final ClusterId cluster;
    private final NodeId node;
    private final EntityClient entities;
    private final Ledger ledger;
    private final LedgerUpkeep upkeep;
    private final VolumeAdoption adoption;

    /** Kept until the freeze has them, since a repeated report finds nothing more to change. */
    private final Set<RecoveryEntry> changes = new LinkedHashSet<>();

    /** {@code stored} is absent if no volume has that ID. */
    private record Compared(LedgerEntry entry, @Nullable StoredEntity<VolumeState> stored, boolean confirmed) {}

    LedgerReporter(ClusterId cluster, NodeId node, EntityClient entities, NodeHost host) {
        this.cluster = cluster;
        this.node = node;
        this.entities = entities;
        this.ledger = host.ledger();
        this.upkeep = new LedgerUpkeep(node, host);
        this.adoption = new VolumeAdoption(entities, cluster);
    }

    /** Throws a Refusal if it must be repeated. Returns the volumes that it had to leave as they are. */
    Set<VolumeId> reportTo(FreezeState freeze) {
        List<Compared> all = compare(ledger.newestFirst());
        List<Compared> newer = all.stream().filter(each -> !each.confirmed()).toList();
        Instant askedAt = newer.stream()
                .flatMap(each -> uses(each.entry()))
                .map(Holding.Use::sentAt)
                .max(Comparator.naturalOrder())
                .orElse(null);
        LedgerSummary summary = new LedgerSummary(
                freeze.since(),
                newer.stream().map(each -> each.entry().volume()).toList(),
                askedAt);
        TemporalCalls.run(() -> entities.running(NodeWorkflow.class, WorkflowIds.node(cluster, node))
                .reportLedger(summary));
        adopt(all, freeze.since());

        List<RecoveryEntry> entries = new ArrayList<>(changes);
        upkeep
                .mountsBeyond(all.stream()
                        .filter(each -> each.entry().holding() != null)
                        .map(each -> each.entry().volume())
                        .toList())
                .stream()
                .limit(MOST_UNKNOWN_MOUNTS)
                .forEach(point -> entries.add(new RecoveryEntry(
                        RecoveryEntry.Kind.UNSETTLED,
                        node,
                        null,
                        "No record covers the mount at " + point + ". Unmount it by hand once nothing uses it.")));
        TemporalCalls.run(() -> entities.running(FreezeWorkflow.class, WorkflowIds.freeze(cluster))
                .reported(node, freeze.since(), entries));
        changes.clear();
        return entries.stream()
                .filter(each -> each.kind() == RecoveryEntry.Kind.UNSETTLED)
                .flatMap(each -> Stream.ofNullable(each.volume()))
                .collect(Collectors.toSet());
    }

    /** For one volume whose records lack something for another reason than a restore. Returns what it changed. */
    List<RecoveryEntry> reportAlone(LedgerEntry entry) {
        adopt(compare(List.of(entry)), Instant.now());
        List<RecoveryEntry> changed = List.copyOf(changes);
        changes.clear();
        return changed;
    }

    /** Leaves out the entries of volumes that are gone and not held. Their marks would only alarm a later restore. */
    private List<Compared> compare(List<LedgerEntry> entries) {
        List<Compared> compared = new ArrayList<>();
        for (LedgerEntry listed : entries) {
            String workflowId = WorkflowIds.volume(cluster, listed.volume());
            Optional<StoredEntity<VolumeState>> last =
                    upkeep.refresh(listed.volume(), () -> entities.read(workflowId, VolumeState.class));
            LedgerEntry entry = ledger.of(listed.volume()).orElse(listed);
            StoredEntity<VolumeState> stored = last.filter(
                            each -> each.living() && each.state().phase() != Phase.DELETED)
                    .orElse(null);
            boolean confirmed = last.map(StoredEntity::state)
                    .filter(state -> new NodeInputs(state)
                            .known(node)
                            .confirms(entry.mark(), ledger.heldUid(entry, state.uid())))
                    .isPresent();
            if (stored != null || (ledger.holds(entry) && !confirmed)) {
                compared.add(new Compared(entry, stored, confirmed));
            } else if (entry.holding() == null) {
                ledger.forget(entry);
            }
        }
        return compared;
    }

    /** One volume that must wait holds up no other. */
    private void adopt(List<Compared> all, Instant freeze) {
        NodeState state = entities.living(WorkflowIds.node(cluster, node), NodeState.class)
                .map(StoredEntity::state)
                .filter(found -> found.report().isPresent())
                .orElseThrow(() -> ProblemCode.STALE_REQUEST.refusal("Node %s has yet to register.", node));
        Refusal postponed = null;
        for (Compared each : all) {
            try {
                adopt(each, state, freeze);
            } catch (Refusal refusal) {
                if (refusal.problem().code() != ProblemCode.STALE_REQUEST) {
                    throw refusal;
                }
                postponed = refusal;
            }
        }
        if (postponed != null) {
            throw postponed;
        }
    }

    private void adopt(Compared compared, NodeState state, Instant freeze) {
        LedgerEntry entry = compared.entry();
        Holding holding = entry.holding();
        StoredEntity<VolumeState> stored = compared.stored();
        if (compared.confirmed() && (holding == null || requireNonNull(stored).terminated())) {
            return;
        }
        if (stored != null) {
            entities.reviveIfTerminated(
                    VolumeWorkflow.TYPE, stored, stored.state().plugin());
        }
        if (!compared.confirmed() && ledger.holds(entry)) {
            if (!freeDisk(requireNonNull(holding).volume())) {
                return;
            }
            uses(entry).forEach(use -> claim(entry.volume(), use));
        }
        PluginName plugin = holding == null
                ? requireNonNull(stored).state().plugin()
                : holding.volume().spec().plugin();
        AdoptRequest.HostReport report = new AdoptRequest.HostReport(
                state.infoFor(plugin),
                freeze,
                entry.mark(),
                holding,
                holding == null ? Map.of() : upkeep.targets(holding),
                ledger.fencedAt());
        List<RecoveryEntry> changed = adoption.adopt(
                entry.volume(), new AdoptRequest(cluster, null, report, adoption.context(plugin), stamp()));
        if (stored == null) {
            changes.add(new RecoveryEntry(
                    RecoveryEntry.Kind.ADOPTED,
                    node,
                    entry.volume(),
                    "The volume itself, with disk "
                            + requireNonNull(holding).volume().externalId() + "."));
        }
        changes.addAll(changed);
    }

    /** The records may have the disk under another ID. False if that volume is the newer one. */
    private boolean freeDisk(SavedVolume held) {
        StoredEntity<VolumeState> other = adoption.holderOf(held.spec().plugin(), held.externalId())
                .filter(found -> !found.state().id().equals(held.id()))
                .orElse(null);
        if (other == null) {
            return true;
        }
        VolumeId id = other.state().id();
        if (held.precedes(other.state().createdAt())) {
            changes.add(new RecoveryEntry(
                    RecoveryEntry.Kind.UNSETTLED,
                    node,
                    held.id(),
                    "The host holds disk %s, which has since been registered as volume %s. To adopt it, delete that volume without destroy, and freeze the cluster once more."
                            .formatted(held.externalId(), id)));
            return false;
        }
        entities.reviveIfTerminated(VolumeWorkflow.TYPE, other, other.state().plugin());
        TemporalCalls.ifRunning(
                () -> entities.running(VolumeWorkflow.class, other.workflowId()).supersede(held.id()));
        changes.add(
                new RecoveryEntry(RecoveryEntry.Kind.DROPPED, node, id, "Its disk is now volume " + held.id() + "."));
        throw ProblemCode.STALE_REQUEST.refusal("Volume %s has yet to give up its disk.", id);
    }

    private void claim(VolumeId volume, Holding.Use use) {
        OwnerName owner = use.spec().owner();
        if (owner != null) {
            String workflowId = WorkflowIds.owner(cluster, owner);
            entities.ensureRunning(
                    OwnerWorkflow.TYPE, workflowId, OwnerState.class, new OwnerState(cluster, owner), null);
            TemporalCalls.run(() -> entities.running(OwnerWorkflow.class, workflowId)
                    .adopt(new OwnerClaim(use.uid(), volume, use.name(), node), use.sentAt(), stamp()));
        }
    }

    private Stamp stamp() {
        return new Stamp("node " + node, Instant.now());
    }

    private static Stream<Holding.Use> uses(LedgerEntry entry) {
        return Stream.ofNullable(entry.holding()).flatMap(held -> held.attachments().stream());
    }
}
