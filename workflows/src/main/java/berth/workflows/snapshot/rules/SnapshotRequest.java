package berth.workflows.snapshot.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import berth.model.Ordered;
import berth.model.id.ClusterId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.secret.Credentials;
import berth.workflows.info.ClusterContext;
import berth.workflows.ledger.SavedSnapshot;
import berth.workflows.ledger.Scheduled;
import berth.workflows.message.Stamp;
import berth.workflows.step.Reply.Snapshotted;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A PUT of a snapshot, with all that it needs of its volume, which it outlives. One that is registered has no volume and
 * no source.
 *
 * @param home a node-local volume's node
 * @param existing what is known of one that is registered or restored, and so needs no call
 */
public record SnapshotRequest(
        ClusterId cluster,
        SnapshotName name,
        String uid,
        @Nullable VolumeId volume,
        PluginName plugin,
        @Nullable ExternalVolumeId source,
        @Nullable NodeId home,
        Map<String, String> parameters,
        Credentials credentials,
        @JsonProperty("surroundings") ClusterContext context,
        Stamp stamp,
        @Nullable Scheduled scheduled,
        @Nullable Snapshotted existing) {
    public SnapshotRequest {
        parameters = Ordered.copy(parameters);
    }

    public static SnapshotRequest toRestore(
            ClusterId cluster, SavedSnapshot saved, ClusterContext context, Stamp stamp) {
        return new SnapshotRequest(
                cluster,
                saved.name(),
                saved.uid(),
                saved.volume(),
                saved.plugin(),
                saved.source(),
                saved.home(),
                saved.parameters(),
                saved.credentials(),
                context,
                stamp,
                saved.scheduled(),
                new Snapshotted(saved.externalId(), saved.sizeBytes(), saved.createdAt(), true, saved.inGroup()));
    }

    public boolean registered() {
        return volume == null;
    }

    /** What its calls take turns by, and its log lines are about. */
    VolumeId subject() {
        return requireNonNullElseGet(volume, () -> new VolumeId(name.value()));
    }

    SavedSnapshot saved(Snapshotted made, Credentials current) {
        return new SavedSnapshot(
                name,
                uid,
                volume,
                plugin,
                source,
                home,
                parameters,
                current,
                made.snapshotId(),
                made.sizeBytes(),
                made.createdAt(),
                made.inGroup(),
                scheduled);
    }

    /** Throws {@link Refusal} unless a PUT with these values repeats this one. */
    public void requireSame(
            @Nullable VolumeId otherVolume,
            Map<String, String> otherParameters,
            @Nullable ExternalSnapshotId registeredAs) {
        boolean same = Objects.equals(otherVolume, volume)
                && (registered()
                        ? requireNonNull(existing).snapshotId().equals(registeredAs)
                        : otherParameters.equals(parameters));
        if (!same) {
            throw ProblemCode.SNAPSHOT_CONFLICT.refusal(
                    "Snapshot %s exists, %s. Use another name, or delete it first.",
                    name,
                    registered()
                            ? "registered with another external ID"
                            : "of volume " + volume + " with its own parameters");
        }
    }
}
