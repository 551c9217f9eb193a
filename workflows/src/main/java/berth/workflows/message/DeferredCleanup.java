package berth.workflows.message;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.workflows.effect.RetryState;
import berth.workflows.step.Call;
import berth.workflows.step.SendWindow;
import berth.workflows.step.Step;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;
import java.time.Duration;
import java.time.Instant;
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
        @Nullable RetryState trouble) {
    public DeferredCleanup {
        targets = List.copyOf(targets);
    }

    public DeferredCleanup notCutOff() {
        return new DeferredCleanup(plugin, site, targets, false, rpcTimeout, trouble);
    }

    public DeferredCleanup with(@Nullable RetryState other) {
        return new DeferredCleanup(plugin, site, targets, cutOff, rpcTimeout, other);
    }

    public StepKind nextKind() {
        return targets.isEmpty() ? StepKind.UNSTAGE : StepKind.UNPUBLISH;
    }

    public Step nextStep(NodeId node, Instant now) {
        SendWindow window = SendWindow.opening(now, rpcTimeout);
        Call call = targets.isEmpty()
                ? new Call.NodeUnstage(window, site)
                : new Call.NodeUnpublish(window, site, targets.get(0));
        return new Step(nextKind(), plugin, node, trouble == null ? 1 : trouble.rounds() + 1, call);
    }

    /** What remains once the next step has succeeded. */
    public Optional<DeferredCleanup> remainder() {
        if (targets.isEmpty() || (targets.size() == 1 && !site.staged())) {
            return Optional.empty();
        }
        return Optional.of(
                new DeferredCleanup(plugin, site, targets.subList(1, targets.size()), cutOff, rpcTimeout, null));
    }
}
