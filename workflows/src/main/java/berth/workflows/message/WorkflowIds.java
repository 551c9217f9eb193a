package berth.workflows.message;

import berth.model.id.ClassName;
import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.Id;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.ScheduleName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.text.Names;
import java.util.UUID;

/** Every workflow ID. Names have no slash, so equal names in two clusters never meet. */
public final class WorkflowIds {
    // SQL stores keep a workflow ID in 255 bytes.
    private static final int LONGEST_SCOPE = 64;

    private WorkflowIds() {}

    public static String cluster(ClusterId cluster) {
        return "cluster/" + scope(cluster);
    }

    public static String freeze(ClusterId cluster) {
        return "freeze/" + scope(cluster);
    }

    public static String audit(ClusterId cluster) {
        return "gc/" + scope(cluster);
    }

    public static String auditSchedule(ClusterId cluster) {
        return "gc-schedule/" + scope(cluster);
    }

    public static String volume(ClusterId cluster, VolumeId volume) {
        return "volume/" + scope(cluster) + "/" + volume;
    }

    public static String node(ClusterId cluster, NodeId node) {
        return "node/" + scope(cluster) + "/" + node;
    }

    public static String plugin(ClusterId cluster, PluginName plugin) {
        return "plugin/" + scope(cluster) + "/" + plugin;
    }

    public static String volumeClass(ClusterId cluster, ClassName name) {
        return "class/" + scope(cluster) + "/" + name;
    }

    /** Also the ID of its Schedule in Temporal. */
    public static String schedule(ClusterId cluster, ScheduleName name) {
        return "schedule/" + scope(cluster) + "/" + name;
    }

    /** Temporal appends the time, within the 255 bytes of an ID. */
    public static String scheduleFiring(ClusterId cluster, ScheduleName name) {
        return "firing/" + scope(cluster) + "/" + name;
    }

    public static String owner(ClusterId cluster, OwnerName owner) {
        return "owner/" + scope(cluster) + "/" + owner;
    }

    public static String snapshot(ClusterId cluster, SnapshotName snapshot) {
        return "snapshot/" + scope(cluster) + "/" + snapshot;
    }

    public static String external(ClusterId cluster, PluginName plugin, ExternalVolumeId externalId) {
        return "external/" + scope(cluster) + "/" + scope(plugin) + "/"
                + Names.sha256(externalId.value()).substring(0, 32);
    }

    public static String controllerLock(ClusterId cluster, PluginName plugin) {
        return "controller-lock/" + scope(cluster) + "/" + plugin;
    }

    public static String inquiry(ClusterId cluster, UUID unique) {
        return "inquiry/" + scope(cluster) + "/" + unique;
    }

    public static boolean isSnapshot(String workflowId) {
        return workflowId.startsWith("snapshot/");
    }

    /** The part of an ID that stands for its cluster. */
    public static String scopeOf(String workflowId) {
        return workflowId.split("/", 3)[1];
    }

    private static String scope(Id id) {
        return Names.shorten(id.value(), LONGEST_SCOPE);
    }
}
