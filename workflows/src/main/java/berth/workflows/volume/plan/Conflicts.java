package berth.workflows.volume.plan;

import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.util.Objects;
import java.util.Optional;

/** Attachments that hosts hold although they exclude each other. Only a host's report can bring that about. */
public final class Conflicts {
    private Conflicts() {}

    /** The first that another node holds against this one. */
    public static Optional<Attachment> rival(VolumeState state, Attachment one) {
        return state.attachments().stream()
                .filter(other ->
                        isHeld(one) && isHeld(other) && (one.witnessedIn() != null || other.witnessedIn() != null))
                .filter(other -> !other.node().equals(one.node()) && exclude(state, one, other))
                .findFirst();
    }

    public static boolean exclude(VolumeState state, Attachment one, Attachment other) {
        return one.name().equals(other.name()) || Admission.conflicts(state, one.spec(), other);
    }

    /** Whether both hosts have said in the same freeze that they hold them. */
    public static boolean bothReported(Attachment one, Attachment other) {
        return Objects.equals(one.witnessedIn(), other.witnessedIn());
    }

    public static Optional<String> describe(VolumeState state, Attachment one) {
        return rival(state, one).map(other -> {
            if (!bothReported(one, other)) {
                return "Volume %s has %s and %s, which exclude each other. One of the two nodes has yet to report whether it still holds it."
                        .formatted(state.id(), one, other);
            }
            return "Conflict: volume %s is held by both %s and %s, and berth unmounts neither. Stop the workload that must give way, check the data, and run one of: %s; %s"
                    .formatted(state.id(), one, other, detach(state, one), detach(state, other));
        });
    }

    /** Why nothing is published or repaired there. */
    static Optional<String> on(VolumeState state, NodePlacement placement) {
        if (state.attachments().stream().allMatch(each -> each.witnessedIn() == null)) {
            return Optional.empty();
        }
        return state.wantedOn(placement).stream()
                .flatMap(each -> describe(state, each).stream())
                .findFirst();
    }

    private static boolean isHeld(Attachment attachment) {
        return attachment.wanted() && attachment.everReady();
    }

    private static String detach(VolumeState state, Attachment attachment) {
        return "berth detach " + state.id() + " --name " + attachment.name() + " --uid " + attachment.uid();
    }
}
