package berth.core.node;

import berth.core.id.AttachmentName;
import berth.core.id.NodeId;
import berth.core.id.PluginName;
import berth.core.step.Call;
import berth.core.step.Site;
import berth.core.step.Step;
import berth.core.step.StepKind;
import berth.core.step.Trouble;
import berth.core.step.Window;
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
public record Debt(
        PluginName plugin,
        Site site,
        List<AttachmentName> targets,
        boolean cutOff,
        Duration rpcTimeout,
        @Nullable Trouble trouble) {
    public Debt {
        targets = List.copyOf(targets);
    }

    Debt notCutOff() {
        return new Debt(plugin, site, targets, false, rpcTimeout, trouble);
    }

    Debt with(@Nullable Trouble other) {
        return new Debt(plugin, site, targets, cutOff, rpcTimeout, other);
    }

    StepKind nextKind() {
        return targets.isEmpty() ? StepKind.UNSTAGE : StepKind.UNPUBLISH;
    }

    Step nextStep(NodeId node, Instant now) {
        Window window = Window.opening(now, rpcTimeout);
        Call call = targets.isEmpty()
                ? new Call.NodeUnstage(window, site)
                : new Call.NodeUnpublish(window, site, targets.get(0));
        return new Step(nextKind(), plugin, node, trouble == null ? 1 : trouble.rounds() + 1, call);
    }

    /** What remains once the next step has succeeded. */
    Optional<Debt> remainder() {
        if (targets.isEmpty() || (targets.size() == 1 && !site.staged())) {
            return Optional.empty();
        }
        return Optional.of(new Debt(plugin, site, targets.subList(1, targets.size()), cutOff, rpcTimeout, null));
    }
}
