package berth.api.service.lookup;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.text.Times;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.workflows.entity.Phase;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.VolumeView;
import berth.workflows.volume.view.VolumeViews;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Interprets a read of a volume's workflow, which may have been refused, deleted or terminated. */
public final class StoredVolumes {
    private StoredVolumes() {}

    /** Throws a 404 that gives the refusal of its creation if there was one, or a 409 if it was terminated. */
    public static StoredEntity<VolumeState> require(
            ClusterId cluster, VolumeId id, Optional<StoredEntity<VolumeState>> read) {
        return present(read)
                .orElseThrow(() -> read.flatMap(ended -> ended.state().storage().refusalSince(0))
                        .map(refusal -> ProblemCode.UNKNOWN_VOLUME.refusal(
                                "Volume %s does not exist, because it was refused. %s", id, refusal.detail()))
                        .orElseGet(() -> ProblemCode.UNKNOWN_VOLUME.refusal(
                                "Cluster %s has no volume %s. Check the ID with berth volume list, or create the volume first.",
                                cluster, id)));
    }

    /** Empty if there is no such volume. Throws if it was terminated, since it may still be attached. */
    public static Optional<StoredEntity<VolumeState>> present(Optional<StoredEntity<VolumeState>> read) {
        Optional<StoredEntity<VolumeState>> found =
                read.filter(each -> each.living() && each.state().phase() != Phase.DELETED);
        if (found.isPresent() && found.get().terminated()) {
            throw terminated(found.get());
        }
        return found;
    }

    public static VolumeView view(StoredEntity<VolumeState> volume) {
        VolumeView view = new VolumeViews(volume.state(), volume.seen()).volume();
        return volume.terminated()
                ? view.withProgress(Progress.blocked(new Blocker(
                        WaitingFor.OPERATOR, terminated(volume).problem().detail())))
                : view;
    }

    /** A list result lacks pending calls, so the volumes that are busy are read again. */
    public static List<VolumeView> views(EntityClient entities, List<StoredEntity<VolumeState>> listed) {
        return entities
                .withPendingCalls(
                        listed,
                        VolumeState.class,
                        each -> each.running() && view(each).busy())
                .stream()
                .map(StoredVolumes::view)
                .filter(view -> view.state() != Phase.DELETED)
                .sorted(Comparator.comparing(VolumeView::id))
                .toList();
    }

    private static Refusal terminated(StoredEntity<VolumeState> volume) {
        VolumeId id = volume.state().id();
        return ProblemCode.VOLUME_TERMINATED.refusal(
                "The workflow of volume %s was terminated at %s, and it may still be attached. Restart it from its last state with: berth volume recover %s",
                id, Times.format(requireNonNull(volume.terminatedAt())), id);
    }
}
