package berth.workflows.message;

import berth.model.id.AttachmentName;
import berth.model.id.PluginName;
import berth.workflows.effect.RetryState;
import berth.workflows.step.VolumeOnNode;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The node calls that a fence skipped for one volume. They are made before the node is used again.
 *
 * @param cutOff a controller takes the volume from the host
 */
public record DeferredCleanup(
        PluginName plugin,
        VolumeOnNode site,
        List<AttachmentName> targets,
        boolean cutOff,
        Duration rpcTimeout,
        @JsonProperty("trouble") @Nullable RetryState retry) {
    public DeferredCleanup {
        targets = List.copyOf(targets);
    }

    public DeferredCleanup notCutOff() {
        return new DeferredCleanup(plugin, site, targets, false, rpcTimeout, retry);
    }

    public DeferredCleanup with(RetryState other) {
        return new DeferredCleanup(plugin, site, targets, cutOff, rpcTimeout, other);
    }

    /** What remains once the next call has succeeded. */
    public Optional<DeferredCleanup> remainder() {
        if (targets.isEmpty() || (targets.size() == 1 && !site.staged())) {
            return Optional.empty();
        }
        return Optional.of(
                new DeferredCleanup(plugin, site, targets.subList(1, targets.size()), cutOff, rpcTimeout, null));
    }
}
