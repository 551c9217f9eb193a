package berth.workflows.activity;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** What a freeze needs to know of its cluster. */
@ActivityInterface
public interface FreezeActivities {
    /**
     * What stands between a freeze and its thaw.
     *
     * @param nodes a sentence for each node that has neither reported nor been fenced since the freeze
     * @param plugins those whose storage can be listed, once no node is awaited
     */
    record Awaited(List<String> nodes, List<PluginRef> plugins) {}

    @ActivityMethod(name = "FindAwaitedNodes")
    Awaited awaited(ClusterId cluster, Instant since, Set<NodeId> reported);
}
