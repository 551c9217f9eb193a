package berth.workflows.plugin.rules;

import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The CSI node ID of each of a plugin's nodes. Of two nodes with one ID, the controller could serve only one. */
final class CsiNodeIds {
    /** {@code id} is absent until NodeGetInfo has answered. */
    private record Entry(NodeId node, @Nullable CsiNodeId id) {}

    /** In the order in which the nodes came to have their IDs. */
    private final List<Entry> entries = new ArrayList<>();

    /**
     * Returns what the nodes that share, or shared, this node's ID must be told.
     *
     * @param presence absent when the node no longer has the plugin
     * @param seenBefore it has reported before, if only under rules that kept no ID
     */
    List<Message> reported(PluginName plugin, NodeId node, @Nullable NodePlugin presence, boolean seenBefore) {
        int at = entries.stream().map(Entry::node).toList().indexOf(node);
        CsiNodeId old = at < 0 ? null : entries.get(at).id();
        CsiNodeId id = presence == null || presence.identity() == null
                ? old
                : presence.identity().csiNodeId();
        List<NodeId> sharedOld = sharing(old);
        if (at >= 0) {
            entries.remove(at);
        }
        if (presence != null) {
            boolean keepsPlace = old == null || old.equals(id);
            entries.add(at >= 0 && keepsPlace ? at : at < 0 && seenBefore ? 0 : entries.size(), new Entry(node, id));
        }
        return Stream.concat(sharedOld.stream(), sharing(id).stream())
                .distinct()
                .filter(each -> presence != null || !each.equals(node))
                .map(each -> messageFor(plugin, each))
                .toList();
    }

    /** Empty unless there are several. */
    private List<NodeId> sharing(@Nullable CsiNodeId id) {
        List<NodeId> nodes = entries.stream()
                .filter(each -> id != null && id.equals(each.id()))
                .map(Entry::node)
                .toList();
        return nodes.size() > 1 ? nodes : List.of();
    }

    private Message messageFor(PluginName plugin, NodeId node) {
        List<NodeId> nodes = entries.stream()
                .filter(each -> each.node().equals(node))
                .flatMap(each -> sharing(each.id()).stream())
                .toList();
        boolean later = nodes.indexOf(node) > 0;
        return new Message.NodeIdShared(node, plugin, nodes.isEmpty() ? null : nodes.get(later ? 0 : 1), later);
    }
}
