package berth.api.service.lookup;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.workflows.message.WorkflowIds;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** Links to workflows in Temporal's web UI. They name no run, so they follow a workflow into its later ones. */
public final class TraceLinks {
    private final String base;

    public TraceLinks(URI temporalUi, String namespace) {
        base = temporalUi.toString().replaceAll("/+$", "") + "/namespaces/" + encode(namespace) + "/workflows/";
    }

    /** Also the link of each of its attachments. */
    public String volume(ClusterId cluster, VolumeId volume) {
        return base + encode(WorkflowIds.volume(cluster, volume));
    }

    public String snapshot(ClusterId cluster, SnapshotName snapshot) {
        return base + encode(WorkflowIds.snapshot(cluster, snapshot));
    }

    public String node(ClusterId cluster, NodeId node) {
        return base + encode(WorkflowIds.node(cluster, node));
    }

    public String plugin(ClusterId cluster, PluginName plugin) {
        return base + encode(WorkflowIds.plugin(cluster, plugin));
    }

    public String owner(ClusterId cluster, OwnerName owner) {
        return base + encode(WorkflowIds.owner(cluster, owner));
    }

    public String freeze(ClusterId cluster) {
        return base + encode(WorkflowIds.freeze(cluster));
    }

    public String audit(ClusterId cluster) {
        return base + encode(WorkflowIds.audit(cluster));
    }

    private static String encode(String segment) {
        return URLEncoder.encode(segment, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
