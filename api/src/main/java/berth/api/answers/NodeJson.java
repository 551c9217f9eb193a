package berth.api.answers;

import berth.api.json.Doc;
import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.workflows.info.NodePlugin;
import berth.workflows.node.rules.NodeView;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node as the API answers it. */
public record NodeJson(
        NodeId name,
        NodeView.State state,
        List<Plugin> plugins,

        @Doc("Those that use it, or did within the last minute.")
        List<VolumeId> volumes,

        @Nullable WaitingFor waitingFor,
        @Nullable String reason,
        @Nullable CallErrorJson lastError,
        List<String> warnings,
        String traceUrl) {

    public record Plugin(
            PluginName name,
            boolean healthy,
            @Doc("Why it is not healthy.") @Nullable String message,

            @Doc("The driver's name for this node, if it was needed.") @Nullable
            CsiNodeId csiNodeId,

            @Nullable Long maxVolumes,
            @Nullable Map<String, String> topology) {

        static Plugin of(PluginName name, NodePlugin plugin) {
            NodePlugin.Identity identity = plugin.identity();
            return new Plugin(
                    name,
                    plugin.health().healthy(),
                    plugin.health().message(),
                    identity == null ? null : identity.csiNodeId(),
                    Absent.ifZero(plugin.maxVolumes()),
                    identity == null ? null : identity.topology().values());
        }
    }

    public static NodeJson of(NodeView node, String traceUrl) {
        Progress progress = node.progress();
        return new NodeJson(
                node.name(),
                node.state(),
                node.plugins().entrySet().stream()
                        .map(each -> Plugin.of(each.getKey(), each.getValue()))
                        .toList(),
                node.volumes(),
                progress.waitingFor(),
                progress.reason(),
                CallErrorJson.of(progress.lastError()),
                node.warnings(),
                traceUrl);
    }
}
