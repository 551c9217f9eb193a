package berth.workflows.volume.request;

import berth.model.id.ClusterId;
import berth.model.report.RecoveryEntry;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodeInfo;
import berth.workflows.ledger.Holding;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.message.Stamp;
import berth.workflows.step.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A volume from a backup, or what a host says of one. One of {@code saved} and {@code host} is present.
 */
public record AdoptRequest(
        ClusterId cluster,
        @Nullable SavedVolume saved,
        @Nullable HostReport host,
        ClusterContext context,
        Stamp stamp) {
    /**
     * What a host has of the volume.
     *
     * @param freeze the start of the freeze that it is made for
     * @param mark of the last step that the host acted on
     * @param holding absent if it holds nothing
     * @param targets by the uid of their attachments
     * @param fencedAt the last fence of itself that the host has heard of
     */
    public record HostReport(
            NodeInfo node,
            Instant freeze,
            Instant mark,
            @Nullable Holding holding,
            Map<String, Target> targets,
            @Nullable Instant fencedAt) {}

    public record Target(Reply.Mounted at, boolean mounted) {}

    /** Not a bare list, whose element type the SDK loses in an Update with start. */
    public record Outcome(List<RecoveryEntry> changes) {}

    /** What a record can be made from, if there is none. */
    public Optional<SavedVolume> volume() {
        return Optional.ofNullable(saved)
                .or(() -> Optional.ofNullable(host).map(HostReport::holding).map(Holding::volume));
    }
}
