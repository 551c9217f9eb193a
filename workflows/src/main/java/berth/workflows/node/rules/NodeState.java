package berth.workflows.node.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.workflows.entity.Entity;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.NodeUpdate;
import berth.workflows.progress.Observation;
import berth.workflows.step.Reply;
import berth.workflows.step.Step;
import berth.workflows.step.StepFailure;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One host: what its worker reported, whether it takes volumes, and the volumes that claim it. */
public final class NodeState extends Entity {
    private final ClusterId cluster;
    private final NodeId name;

    @Nullable
    NodeReport report;

    private long version;
    boolean draining;
    boolean retiring;
    private boolean deleted;
    private @Nullable Instant fencedAt;
    boolean lifting;
    final NodeClaims claims = new NodeClaims();
    final DeferredCleanups debts = new DeferredCleanups();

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
        NodeInfo.Standing standing = fenced()
                ? NodeInfo.Standing.FENCED
                : draining || retiring ? NodeInfo.Standing.DRAINING : NodeInfo.Standing.OPEN;
        return new NodeInfo(
                name,
                version,
                standing,
                known.dataDir(),
                known.bootId(),
                known.presentSince(),
                known.plugins().get(plugin));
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
                send(new Message.TellPlugin(plugin, name, latest.plugins().get(plugin))));
        if (fenced() && before != null && !before.presentSince().equals(latest.presentSince())) {
            debts.fallDue();
        }
        debts.wake(now);
        announce(now);
    }

    public void claimed(NodeClaim claim) {
        claims.put(claim);
        changed();
        // A claim made on stale facts, as when it crossed a drain, is answered with the news that it missed.
        if (claim.seenVersion() != version) {
            tell(claim);
        }
    }

    public void left(VolumeId volume, boolean forced) {
        claims.remove(volume);
        if (forced) {
            debts.notCutOff(volume);
        }
        changed();
    }

    public void owe(DeferredCleanup debt) {
        debts.add(debt);
        changed();
    }

    public void drain(boolean on, Instant now) {
        draining = on;
        announce(now);
    }

    public void fence(Instant now) {
        if (fencedAt == null || lifting) {
            debts.suspend();
        }
        fencedAt = fencedAt == null ? now : fencedAt;
        lifting = false;
        announce(now);
    }

    /** The fence stands until every volume has left and every debt is paid. */
    public void liftFence(Instant now) {
        lifting = fenced();
        debts.fallDue();
        debts.wake(now);
        changed();
    }

    /** Sends the last volumes away and ends. The debts of a fenced host go with it. */
    public void retire(Instant now) {
        retiring = true;
        announce(now);
    }

    public void retryNow(Instant now) {
        debts.wake(now);
        claims.all().stream().filter(claim -> claims.isUnheard(claim.volume())).forEach(this::tell);
    }

    public NodeView view(boolean reachable, Observation seen) {
        return new NodeViews(this, seen).view(reachable);
    }

    @Override
    public void settle(Instant now) {
        if (report != null) {
            claims.grantSlots(report).forEach(granted -> {
                tell(granted);
                changed();
            });
        }
        if (lifting && claims.isEmpty() && debts.cleared(now)) {
            lifting = false;
            fencedAt = null;
            announce(now);
        }
        if (retiring && !deleted && claims.isEmpty() && !debts.running()) {
            report().ifPresent(last ->
                    last.plugins().keySet().forEach(plugin -> send(new Message.TellPlugin(plugin, name, null))));
            deleted = true;
            changed();
        }
    }

    @Override
    public Optional<Step> begin(Instant now) {
        Optional<Step> step = retiring ? Optional.empty() : debts.begin(name, now);
        step.ifPresent(begun -> changed());
        return step;
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        debts.paid().filter(claims.volumes()::contains).ifPresent(volume -> send(new Message.DebtPaid(volume)));
        changed();
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        debts.failed(failure, now);
        changed();
    }

    @Override
    public void undeliverable(Message notice, boolean forGood, Instant now) {
        if (notice instanceof Message.TellVolume unheard) {
            claims.unheard(unheard.volume(), forGood || retiring);
            changed();
        }
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        debts.recover(endedAt);
        announce(now);
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return debts.nextWake(now);
    }

    @Override
    public boolean ended() {
        return deleted;
    }

    @Override
    public Status status() {
        return debts.troubled() || claims.anyUnheard() ? Status.STUCK : Status.READY;
    }

    @Override
    public ClusterId cluster() {
        return cluster;
    }

    @Override
    public String details(Instant now) {
        return new NodeViews(this, Observation.at(now)).details();
    }

    /** Versions follow the clock, so that they also grow across a node's deletion and return. */
    private void announce(Instant now) {
        version = Math.max(version + 1, now.toEpochMilli());
        claims.all().forEach(this::tell);
        changed();
    }

    private void tell(NodeClaim claim) {
        if (report != null) {
            send(new Message.TellVolume(
                    claim.volume(),
                    new NodeUpdate(infoFor(claim.plugin()), claim.slot() == NodeClaim.Slot.HELD ? claim.serial() : 0)));
        }
    }
}
