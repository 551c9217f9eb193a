package berth.workflows.plugin.rules;

import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.text.Kebab;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.entity.Change;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.message.Message;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A plugin's controllers and nodes, as their workers reported them, and who waits for a controller. */
public final class PluginState extends EntityState implements Entity {
    private static final int MOST_CONTROLLERS = 16;

    /** One cluster worker's view of its controller socket. */
    public record ControllerReport(String worker, PluginHealth health) {}

    private record NodeHealth(boolean healthy, boolean fingerprinted, boolean wantsController) {}

    private final ClusterId cluster;
    private final PluginName name;
    /** Oldest first. */
    private final List<ControllerReport> controllers = new ArrayList<>();

    private final SortedMap<NodeId, NodeHealth> nodes = new TreeMap<>();
    private final SortedSet<String> waiters = new TreeSet<>();
    private final CsiNodeIds nodeIds = new CsiNodeIds();
    private @Nullable Fingerprint nodeFingerprint;
    private ControllerInfo info = ControllerInfo.UNKNOWN;

    @JsonCreator
    public PluginState(@JsonProperty("cluster") ClusterId cluster, @JsonProperty("name") PluginName name) {
        this.cluster = cluster;
        this.name = name;
    }

    @Override
    public PluginState memo() {
        return this;
    }

    @Override
    public ClusterId cluster() {
        return cluster;
    }

    public PluginName name() {
        return name;
    }

    public ControllerInfo info() {
        return info;
    }

    public boolean hasNode(NodeId node) {
        return nodes.containsKey(node);
    }

    /** The cluster workers that have reported, by whether their controller was healthy. */
    public Map<String, Boolean> controllerHealth() {
        return controllers.stream()
                .collect(Collectors.toMap(
                        ControllerReport::worker, each -> each.health().healthy()));
    }

    public void controllerReported(ControllerReport report, Instant now) {
        PluginHealth before = controllers.stream()
                .filter(each -> each.worker().equals(report.worker()))
                .map(ControllerReport::health)
                .findFirst()
                .orElse(null);
        controllers.removeIf(each -> each.worker().equals(report.worker()));
        controllers.add(report);
        if (controllers.size() > MOST_CONTROLLERS) {
            controllers.remove(0);
        }
        // A worker also reports on its return from an absence, with nothing changed.
        RetryTrigger trigger =
                report.health().healthy() ? report.health().triggerSince(before).orElse(RetryTrigger.RETURNED) : null;
        refresh(report.health().fingerprint(), trigger, now);
    }

    /** {@code plugin} is absent when the node no longer has it. */
    public void nodeReported(NodeId node, @Nullable NodePlugin plugin, Instant now) {
        if (rules().has(Change.REPORT_SHARED_NODE_IDS)) {
            nodeIds.reported(name, node, plugin, nodes.containsKey(node)).forEach(this::send);
        }
        if (plugin == null) {
            nodes.remove(node);
        } else {
            Fingerprint fingerprint = plugin.health().fingerprint();
            nodeFingerprint = fingerprint == null ? nodeFingerprint : fingerprint;
            NodeHealth before = nodes.get(node);
            nodes.put(
                    node,
                    fingerprint == null && before != null
                            ? new NodeHealth(false, before.fingerprinted(), before.wantsController())
                            : new NodeHealth(plugin.health().healthy(), fingerprint != null, plugin.wantsController()));
        }
        refresh(null, null, now);
    }

    /** The waiter hears of the next change, or at once if there has been one since the version that it saw. */
    public void await(String workflowId, long seenVersion) {
        if (seenVersion < info.version()) {
            send(new Message.ControllerChanged(workflowId));
        } else {
            waiters.add(workflowId);
        }
    }

    @Override
    public String details(Instant now) {
        return "Controller: %s. Nodes: %d. Waiting for news of it: %d."
                .formatted(Kebab.of(info.mode()), nodes.size(), waiters.size());
    }

    /** The predicates tell which workers are alive, since a dead one's last report still stands. */
    public PluginView view(Predicate<String> workerAlive, Predicate<NodeId> nodeAlive) {
        List<PluginHealth> live = controllers.stream()
                .filter(each -> workerAlive.test(each.worker()))
                .map(ControllerReport::health)
                .toList();
        boolean healthy = live.stream().anyMatch(PluginHealth::healthy);
        String message = live.isEmpty()
                ? "No cluster worker that serves it is running."
                : live.get(live.size() - 1).message();
        Fingerprint served = info.fingerprint();
        PluginView.Controller controller = controllers.isEmpty()
                ? null
                : new PluginView.Controller(
                        healthy, served == null ? Set.of() : served.service(), healthy ? null : message);
        Fingerprint any = served == null ? nodeFingerprint : served;
        long healthyNodes = nodes.entrySet().stream()
                .filter(node -> node.getValue().healthy() && nodeAlive.test(node.getKey()))
                .count();
        return new PluginView(
                name,
                any == null ? null : any.driver(),
                any == null ? null : any.version(),
                controller,
                (int) healthyNodes,
                nodes.size(),
                info.known() || any == null
                        ? null
                        : ControllerInfo.awaited(name).reason());
    }

    private void refresh(@Nullable Fingerprint reported, @Nullable RetryTrigger trigger, Instant now) {
        Fingerprint fingerprint = reported == null ? info.fingerprint() : reported;
        boolean nodesExpand = nodeFingerprint != null && nodeFingerprint.has(Feature.EXPAND_VOLUME);
        ControllerInfo next =
                new ControllerInfo(info.version(), info.renewedAt(), modeWith(fingerprint), fingerprint, nodesExpand);
        if (trigger != null || !next.equals(info)) {
            long version = Math.max(info.version() + 1, now.toEpochMilli());
            info = new ControllerInfo(
                    version,
                    trigger == RetryTrigger.RENEWED ? version : info.renewedAt(),
                    next.mode(),
                    fingerprint,
                    nodesExpand);
            waiters.forEach(waiter -> send(new Message.ControllerChanged(waiter)));
            waiters.clear();
        }
        changed();
    }

    private ControllerInfo.Mode modeWith(@Nullable Fingerprint controller) {
        if (controller != null) {
            return controller.has(Feature.CONTROLLER_SERVICE) ? ControllerInfo.Mode.SERVED : ControllerInfo.Mode.ABSENT;
        }
        boolean absent = controllers.isEmpty()
                && nodes.values().stream().anyMatch(NodeHealth::fingerprinted)
                && nodes.values().stream().noneMatch(NodeHealth::wantsController);
        return absent ? ControllerInfo.Mode.ABSENT : ControllerInfo.Mode.AWAITED;
    }
}
