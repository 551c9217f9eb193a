package berth.workflows.plugin.rules;

import berth.model.csi.CsiRpc;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.spec.PluginSettings;
import berth.model.text.Kebab;
import berth.model.text.Times;
import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.Step;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.entity.Change;
import berth.workflows.entity.Chore;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.MemoLag;
import berth.workflows.info.Announcement;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.message.Message;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plugin's settings, its controllers and nodes as their workers reported them, and who waits for a controller. */
public final class PluginState extends EntityState implements Entity {
    private static final int MOST_CONTROLLERS = 16;
    private static final int MOST_WAITERS = 200;

    private static final ActivityLink<?, Announcement, ?> ANNOUNCE =
            ActivityLink.inCluster(StepKind.ANNOUNCE_SETTINGS, cluster -> cluster::announce);

    /** One worker's view of its controller socket. That is a node's worker if the plugin is node-local. */
    public record ControllerReport(String worker, PluginHealth health) {}

    private record NodeHealth(boolean healthy, boolean fingerprinted, boolean wantsController) {}

    private final ClusterId cluster;
    private final PluginName name;
    /** Oldest first. */
    private final List<ControllerReport> controllers = new ArrayList<>();

    private final SortedMap<NodeId, NodeHealth> nodes = new TreeMap<>();
    private final SortedSet<String> waiters = new TreeSet<>();
    private final UnlistedWaiters unlisted = new UnlistedWaiters();
    private final CsiNodeIds nodeIds = new CsiNodeIds();
    private @Nullable Fingerprint nodeFingerprint;
    private ControllerInfo info = ControllerInfo.UNKNOWN;
    private final RecentRequests puts = new RecentRequests();

    /** Requests carry the settings, but a detach, a drain or a reboot does not, so attached volumes are told. */
    private final Chore announcement = new Chore();

    @JsonCreator
    public PluginState(@JsonProperty("cluster") ClusterId cluster, @JsonProperty("name") PluginName name) {
        this.cluster = cluster;
        this.name = name;
    }

    /** In the place of a workflow that was lost, with the settings that a worker last saw there. */
    public static PluginState rebuilt(ClusterId cluster, PluginName name, @Nullable PluginSettings settings) {
        PluginState state = new PluginState(cluster, name);
        state.info = new ControllerInfo(0, 0, ControllerInfo.Mode.AWAITED, null, false, settings);
        return state;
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

    public PluginRef forListing(Duration rpcTimeout) {
        return new PluginRef(cluster, name, info.settingsOrDefaults().timeoutOf(CsiRpc.LIST_VOLUMES, rpcTimeout));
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

    public void checkConfigure(Stamp stamp, Instant now) {
        stamp.requireFresh(now);
        puts.requireLatest(stamp, "the settings of plugin " + name);
    }

    public void configure(PluginSettings settings, Stamp stamp, Instant now) {
        puts.add(stamp);
        store(settings, now);
    }

    /** From a worker that saw them before this workflow was rebuilt without any. Newer ones stand. */
    public void settingsRecalled(PluginSettings settings, Instant now) {
        if (info.settings() == null) {
            store(settings, now);
        }
    }

    private void store(PluginSettings settings, Instant now) {
        if (!settings.equals(info.settingsOrDefaults())) {
            info = new ControllerInfo(
                    info.version(), info.renewedAt(), info.mode(), info.fingerprint(), info.nodesExpand(), settings);
            announcement.owe(!nodes.isEmpty());
            refresh(null, RetryTrigger.RENEWED, now);
        }
    }

    /** Whether attached volumes have yet to hear of the settings. */
    public boolean announcing() {
        return announcement.owed();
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
        } else if (waiters.size() < MOST_WAITERS || !rules().has(Change.LIMIT_WAITERS)) {
            waiters.add(workflowId);
        } else if (unlisted.add()) {
            changed();
        }
    }

    @Override
    public Optional<Step> begin(Instant now) {
        return announcement
                .begin(
                        now,
                        (window, retry) -> ANNOUNCE.step(
                                new Announcement(window, cluster, name, List.copyOf(nodes.keySet()), info),
                                name,
                                null,
                                retry))
                .or(() -> unlisted.begin(this, now));
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        ControllerInfo told = ((Announcement) step.call()).info();
        choreOf(step).succeeded();
        choreOf(step)
                .owe(
                        step.kind() == StepKind.WAKE_WAITERS
                                ? told.version() != info.version()
                                : !Objects.equals(told.settings(), info.settings()));
        changed();
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        choreOf(step).failed(step.kind(), failure, now);
        changed();
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        announcement.recover();
        unlisted.search().recover();
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return Times.earliestAfter(
                now, Stream.of(announcement.nextRetry(), unlisted.search().nextRetry()));
    }

    @Override
    public MemoLag memoLag() {
        return MemoLag.NEVER.unlessLarge(nodes.size());
    }

    @Override
    public String details(Instant now) {
        return "Controller: %s. Nodes: %d. Waiting for news of it: %d."
                .formatted(Kebab.of(info.mode()), nodes.size(), waiters.size());
    }

    /** The predicates tell which workers are alive, since a dead one's last report still stands. */
    public PluginView view(Predicate<String> workerAlive, Predicate<NodeId> nodeAlive) {
        Fingerprint any = info.fingerprint() == null ? nodeFingerprint : info.fingerprint();
        int healthyNodes = (int) nodes.entrySet().stream()
                .filter(node -> node.getValue().healthy() && nodeAlive.test(node.getKey()))
                .count();
        return new PluginView(
                name,
                any == null ? null : any.driver(),
                any == null ? null : any.version(),
                controllers.isEmpty() ? null : controllerView(workerAlive, healthyNodes),
                healthyNodes,
                nodes.size(),
                info.known() || any == null ? null : info.awaited(name).reason());
    }

    private Chore choreOf(Step step) {
        return step.kind() == StepKind.WAKE_WAITERS ? unlisted.search() : announcement;
    }

    private PluginView.Controller controllerView(Predicate<String> workerAlive, int healthyNodes) {
        Set<String> capabilities =
                info.fingerprint() == null ? Set.of() : info.fingerprint().service();
        if (info.settingsOrDefaults().nodeLocal()) {
            boolean healthy = info.known() && healthyNodes > 0;
            return new PluginView.Controller(
                    healthy, capabilities, healthy ? null : "It is node-local, and no node has a healthy one.");
        }
        List<PluginHealth> live = controllers.stream()
                .filter(each -> workerAlive.test(each.worker()))
                .map(ControllerReport::health)
                .toList();
        boolean healthy = live.stream().anyMatch(PluginHealth::healthy);
        String message = live.isEmpty()
                ? "No cluster worker that serves it is running."
                : live.get(live.size() - 1).message();
        return new PluginView.Controller(healthy, capabilities, healthy ? null : message);
    }

    private void refresh(@Nullable Fingerprint reported, @Nullable RetryTrigger trigger, Instant now) {
        Fingerprint fingerprint = reported == null ? info.fingerprint() : reported;
        boolean nodesExpand = nodeFingerprint != null && nodeFingerprint.has(Feature.EXPAND_VOLUME);
        ControllerInfo next = new ControllerInfo(
                info.version(), info.renewedAt(), modeWith(fingerprint), fingerprint, nodesExpand, info.settings());
        if (trigger != null || !next.equals(info)) {
            long version = Math.max(info.version() + 1, now.toEpochMilli());
            info = new ControllerInfo(
                    version,
                    trigger == RetryTrigger.RENEWED ? version : info.renewedAt(),
                    next.mode(),
                    fingerprint,
                    nodesExpand,
                    info.settings());
            waiters.forEach(waiter -> send(new Message.ControllerChanged(waiter)));
            waiters.clear();
            unlisted.controllerChanged();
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
