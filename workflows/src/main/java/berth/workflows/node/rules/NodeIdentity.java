package berth.workflows.node.rules;

import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.text.Times;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which host a node is: those that served it before, and the workers and nodes that claim to be it. */
final class NodeIdentity {
    private static final int MOST_KEPT = 4;

    /** A worker that lost the name says so each minute, for as long as it runs. */
    private static final Duration WARNING_TIME = Duration.ofMinutes(11);

    private record Clash(String text, Instant seenAt) {}

    /** The last boot of each earlier host, by its worker's ID, oldest first. */
    private final Map<String, String> formerHosts = new LinkedHashMap<>();

    private final List<Clash> clashes = new ArrayList<>();
    private final SortedMap<PluginName, Message.NodeIdShared> sharedIds = new TreeMap<>();

    /** A new data folder in the same boot is on the same host. */
    void reported(NodeReport before, NodeReport latest) {
        formerHosts.remove(latest.workerId());
        if (!List.of(latest.workerId(), NodeReport.UNKNOWN_WORKER).contains(before.workerId())
                && !before.bootId().equals(latest.bootId())) {
            formerHosts.put(before.workerId(), before.bootId());
        }
        formerHosts.values().remove(latest.bootId());
        if (formerHosts.size() > MOST_KEPT) {
            formerHosts.remove(formerHosts.keySet().iterator().next());
        }
    }

    List<String> replacedBoots() {
        return List.copyOf(formerHosts.values());
    }

    void clashed(String text, Instant now) {
        clashes.removeIf(clash -> clash.text().equals(text));
        clashes.add(new Clash(text, now));
        if (clashes.size() > MOST_KEPT) {
            clashes.remove(0);
        }
    }

    void idShared(Message.NodeIdShared message, Instant now) {
        Message.NodeIdShared before =
                message.other() == null ? sharedIds.remove(message.plugin()) : sharedIds.put(message.plugin(), message);
        if (before != null && message.other() == null) {
            clashed(
                    "Until %s, nodes %s and %s had one CSI node ID in plugin %s."
                            .formatted(Times.format(now), before.node(), before.other(), before.plugin()),
                    now);
        }
    }

    @Nullable
    NodeId idTakenBy(PluginName plugin) {
        Message.NodeIdShared shared = sharedIds.get(plugin);
        return shared != null && shared.later() ? shared.other() : null;
    }

    Stream<String> warnings(Instant now) {
        return Stream.concat(
                sharedIds.values().stream()
                        .map(shared ->
                                "Nodes %s and %s have one CSI node ID in plugin %s, so %s takes none of its volumes. Give each host's plugin an ID of its own."
                                        .formatted(
                                                shared.node(),
                                                shared.other(),
                                                shared.plugin(),
                                                shared.later() ? shared.node() : shared.other())),
                clashes.stream()
                        .filter(clash -> clash.seenAt().plus(WARNING_TIME).isAfter(now))
                        .map(Clash::text));
    }

    NodeInfo describe(NodeState node, NodeReport known, long version, PluginName plugin) {
        NodeInfo.Standing standing = node.fenced()
                ? NodeInfo.Standing.FENCED
                : node.draining() ? NodeInfo.Standing.DRAINING : NodeInfo.Standing.OPEN;
        return new NodeInfo(
                node.name(),
                version,
                standing,
                known.dataDir(),
                known.bootId(),
                known.presentSince(),
                known.plugins().get(plugin),
                known.checksMounts(),
                replacedBoots(),
                idTakenBy(plugin),
                node.ordered().of(standing));
    }
}
