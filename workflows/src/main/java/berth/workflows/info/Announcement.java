package berth.workflows.info;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.workflows.step.Call;
import berth.workflows.step.SendWindow;
import java.util.List;

/** A controller's new facts, for the volumes of its plugin that claim these nodes. */
public record Announcement(
        SendWindow window, ClusterId cluster, PluginName plugin, List<NodeId> nodes, ControllerInfo info)
        implements Call {}
