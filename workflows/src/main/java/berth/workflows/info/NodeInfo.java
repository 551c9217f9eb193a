package berth.workflows.info;

import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.workflows.effect.RetryTrigger;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a volume knows of a node.
 *
 * @param version grows with each change, so that a late copy can be told from a newer one
 * @param plugin the volume's plugin, if the node has it
 */
public record NodeInfo(
        NodeId node,
        long version,
        Standing standing,
        String dataDir,
        String bootId,
        Instant presentSince,
        @Nullable NodePlugin plugin) {
    public enum Standing {
        OPEN,
        @JsonEnumDefaultValue
        DRAINING,
        FENCED
    }

    public Optional<CsiNodeId> csiNodeId() {
        return Optional.ofNullable(plugin).map(NodePlugin::identity).map(NodePlugin.Identity::csiNodeId);
    }

    public void requireOpen(PluginName pluginName) {
        if (standing == Standing.FENCED) {
            throw ProblemCode.NODE_FENCED.refusal(
                    "Node %s is fenced. Once its host is back, lift the fence with: berth node unfence %s", node, node);
        }
        if (standing == Standing.DRAINING) {
            throw ProblemCode.NODE_DRAINING.refusal(
                    "Node %s is draining. Use another node, or end the drain with: berth node undrain %s", node, node);
        }
        if (plugin == null) {
            throw ProblemCode.UNKNOWN_PLUGIN.refusal(
                    "Node %s does not have plugin %s. Start its worker with --plugin %s=ENDPOINT.",
                    node, pluginName, pluginName);
        }
    }

    /** What the change from {@code before} means for calls that wait. */
    public Optional<RetryTrigger> triggerSince(NodeInfo before) {
        if (plugin == null) {
            return Optional.empty();
        }
        return plugin.health()
                .triggerSince(before.plugin == null ? null : before.plugin.health())
                .or(() -> presentSince.equals(before.presentSince)
                        ? Optional.empty()
                        : Optional.of(RetryTrigger.RETURNED));
    }
}
