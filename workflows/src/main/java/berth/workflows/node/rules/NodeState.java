package berth.workflows.node.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.workflows.activity.Step;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.NodeUpdate;
import berth.workflows.progress.Observation;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.grpc.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One host: what its worker reported, whether it takes volumes, and the volumes that claim it. */
public final class NodeState extends EntityState implements Entity {
    private final ClusterId cluster;
    private final NodeId name;

    private @Nullable NodeReport report;

    private long version;
    private boolean draining;
    private boolean retiring;
    private boolean deleted;
    private @Nullable Instant fencedAt;
    private boolean lifting;
    private final NodeClaims claims = new NodeClaims();

    @JsonProperty("debts")
    private final DeferredCleanups cleanups = new DeferredCleanups();

    @JsonCreator
    public NodeState(@JsonProperty("cluster") ClusterId cluster, @JsonProperty("name") NodeId name) {
        this.cluster = cluster;
        this.name = name;
    }

    public NodeId name() {
        return name;
    }

    /** Absent until the worker's first report, and after deletion. */
    public Optional<NodeReport> report() {
        return deleted ? Optional.empty() : Optional.ofNullable(report);
    }

    public List<NodeClaim> claims() {
        return claims.all();
    }

    public boolean fenced() {
        return fencedAt != null;
    }

    /** For a node that has a {@link #report}. */
    public NodeInfo infoFor(PluginName plugin) {
        NodeReport known = requireNonNull(report);
        NodeInfo.Standing standing =
                fenced() ? NodeInfo.Standing.FENCED : draining() ? NodeInfo.Standing.DRAINING : NodeInfo.Standing.OPEN;
        return new NodeInfo(
                name,
                version,
                standing,
                known.dataDir(),
                known.bootId(),
                known.presentSince(),
                known.plugins().get(plugin));
    }

    public NodeUpdate updateFor(Message.NodeChanged message) {
        return new NodeUpdate(infoFor(message.plugin()), claims.slotFor(message.volume()));
    }

    /** As last reported, even after deletion. */
    Map<PluginName, NodePlugin> plugins() {
        return report == null ? Map.of() : report.plugins();
    }

    boolean draining() {
        return draining || retiring;
    }

    /** Whether the end of a fence, or the node's deletion, waits for the deferred clean-ups. */
    boolean awaitsCleanups() {
        return lifting || (retiring && !deleted);
    }

    public void reported(NodeReport latest, Instant now) {
        NodeReport before = report;
        if (latest.equals(before)) {
            return;
        }
        report = latest;
        Set<PluginName> plugins = new TreeSet<>(latest.plugins().keySet());
        plugins.addAll(before == null ? Set.of() : before.plugins().keySet());
        plugins.forEach(plugin ->
                send(new Message.NodeReported(plugin, name, latest.plugins().get(plugin))));
        if (fenced() && before != null && !before.presentSince().equals(latest.presentSince())) {
            cleanups.resume();
        }
        cleanups.retryNow(now);
        announce(now);
    }

    public void claimed(NodeClaim claim) {
        claims.put(claim);
        changed();
        // The volume read this node before its last change, such as a drain. Tell it what it missed.
        if (claim.seenVersion() != version) {
            tell(claim);
        }
    }

    public void left(VolumeId volume, boolean forced) {
        claims.remove(volume);
        if (forced) {
            cleanups.notCutOff(volume);
        }
        changed();
    }

    public void defer(DeferredCleanup cleanup) {
        cleanups.add(cleanup);
        changed();
    }

    public void drain(boolean on, Instant now) {
        draining = on;
        announce(now);
    }

    public void fence(Instant now) {
        if (fencedAt == null || lifting) {
            cleanups.suspend();
        }
        fencedAt = fencedAt == null ? now : fencedAt;
        lifting = false;
        announce(now);
    }

    /** The fence stands until every volume has left and every deferred clean-up is done. */
    public void liftFence(Instant now) {
        lifting = fenced();
        cleanups.resume();
        cleanups.retryNow(now);
        changed();
    }

    /** Sends the last volumes away and ends. The deferred clean-ups of a fenced host are dropped. */
    public void retire(Instant now) {
        retiring = true;
        announce(now);
    }

    public void retryNow(Instant now) {
        outbox().retryNow(now);
        cleanups.retryNow(now);
        claims.all().stream()
                .filter(claim -> claims.isTerminated(claim.volume()))
                .forEach(this::tell);
    }

    public NodeView view(boolean reachable, Observation seen) {
        return new NodeViews(this, claims, cleanups, seen).view(reachable);
    }

    @Override
    public void settle(Instant now) {
        if (report != null) {
            claims.grantSlots(report).forEach(granted -> {
                tell(granted);
                changed();
            });
        }
        if (lifting && claims.isEmpty() && cleanups.cleared(now)) {
            lifting = false;
            fencedAt = null;
            announce(now);
        }
        if (retiring && !deleted && claims.isEmpty() && !cleanups.running()) {
            report().ifPresent(last ->
                    last.plugins().keySet().forEach(plugin -> send(new Message.NodeReported(plugin, name, null))));
            deleted = true;
            changed();
        }
    }

    @Override
    public Optional<Step> begin(Instant now) {
        Optional<Step> step = retiring ? Optional.empty() : cleanups.begin(name, now);
        step.ifPresent(begun -> changed());
        return step;
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        cleanups.succeeded()
                .filter(claims.volumes()::contains)
                .ifPresent(volume -> send(new Message.CleanupDone(volume)));
        changed();
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        cleanups.failed(failure, now);
        changed();
    }

    @Override
    public void undeliverable(Message message, boolean forGood, Instant now) {
        if (message instanceof Message.NodeChanged lost) {
            claims.notDelivered(lost.volume(), forGood || retiring);
            changed();
        }
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        cleanups.recover(endedAt);
        announce(now);
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return cleanups.nextWake(now);
    }

    @Override
    public boolean ended() {
        return deleted;
    }

    @Override
    public Status status() {
        return cleanups.failing() || claims.anyTerminated() ? Status.STUCK : Status.READY;
    }

    @Override
    public NodeState memo() {
        return this;
    }

    @Override
    public ClusterId cluster() {
        return cluster;
    }

    @Override
    public String details(Instant now) {
        return new NodeViews(this, claims, cleanups, Observation.at(now)).details();
    }

    /** Versions follow the clock, so that they also grow across a node's deletion and return. */
    private void announce(Instant now) {
        version = Math.max(version + 1, now.toEpochMilli());
        claims.all().forEach(this::tell);
        changed();
    }

    private void tell(NodeClaim claim) {
        if (report != null) {
            send(new Message.NodeChanged(claim.volume(), claim.plugin()));
        }
    }
}
