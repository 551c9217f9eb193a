package berth.workflows.node.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.text.Times;
import berth.workflows.activity.Step;
import berth.workflows.entity.Change;
import berth.workflows.entity.Chore;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.MemoLag;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodeInfo.Standing;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.message.FoundClaims;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.NodeUpdate;
import berth.workflows.message.RecentRequests;
import berth.workflows.progress.Observation;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.grpc.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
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
    private boolean fenceForced;
    private boolean fencedByCommand;
    private final Chore fenceCommand = new Chore();
    private final Chore claimSearch = new Chore();
    private final NodeClaims claims = new NodeClaims();
    private final NodeIdentity identity = new NodeIdentity();
    private final RecentRequests orders = new RecentRequests();
    private final OrderTimes ordered = new OrderTimes();
    private final AnnouncedSettings settings = new AnnouncedSettings();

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

    /** Its first report is on its way. */
    public boolean starting() {
        return report == null;
    }

    public List<NodeClaim> claims() {
        return claims.all();
    }

    public boolean fenced() {
        return fencedAt != null;
    }

    public @Nullable Instant fencedAt() {
        return fencedAt;
    }

    public OrderTimes ordered() {
        return ordered;
    }

    public AnnouncedSettings settings() {
        return settings;
    }

    /** A fence has been ordered, and takes effect once the fence command succeeds. */
    public boolean fencing() {
        return fenceCommand.owed();
    }

    public boolean fenceCommandFailing() {
        return fenceCommand.retry() != null;
    }

    /** The last order from each API process. */
    public RecentRequests orders() {
        return orders;
    }

    /** For a node that has a {@link #report}. */
    public NodeInfo infoFor(PluginName plugin) {
        return identity.describe(this, requireNonNull(report), version, plugin);
    }

    public NodeUpdate updateFor(Message.NodeChanged message) {
        return new NodeUpdate(
                infoFor(message.plugin()), claims.slotFor(message.volume()), settings.contextFor(message.plugin()));
    }

    /** As last reported, even after deletion. */
    Map<PluginName, NodePlugin> plugins() {
        return report == null ? Map.of() : report.plugins();
    }

    boolean deleted() {
        return deleted;
    }

    Chore fenceCommand() {
        return fenceCommand;
    }

    Chore claimSearch() {
        return claimSearch;
    }

    NodeIdentity identity() {
        return identity;
    }

    boolean fencedByCommand() {
        return fencedByCommand;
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
        if (before == null) {
            claimSearch.owe(rules().has(Change.FIND_CLAIMS));
        } else {
            identity.reported(before, latest);
            // A fence that was not forced rests on the worker's silence.
            fenceCommand.owe(fencing() && (fenceForced || before.presentSince().equals(latest.presentSince())));
        }
        if (deleted && !ended()) {
            // The host is back while a volume has yet to hear of its fence, which therefore stands.
            deleted = false;
            retiring = false;
        }
        Set<PluginName> plugins = new TreeSet<>(latest.plugins().keySet());
        plugins.addAll(before == null ? Set.of() : before.plugins().keySet());
        plugins.forEach(each ->
                send(new Message.NodeReported(each, name, latest.plugins().get(each))));
        if (fenced() && before != null && !before.presentSince().equals(latest.presentSince())) {
            cleanups.resume();
        }
        cleanups.retryNow(now);
        announce(now);
    }

    public void clashed(String text, Instant now) {
        identity.clashed(text, now);
        changed();
    }

    public void idShared(Message.NodeIdShared message, Instant now) {
        identity.idShared(message, now);
        announce(now);
    }

    public void claimed(NodeClaim claim, Instant now) {
        if (claims.isTerminated(claim.volume()) && rules().has(Change.KEEP_FENCE_UNTIL_HEARD)) {
            outbox().retryNow(now); // It has been recovered.
        }
        heardFrom(claim.volume());
        claims.put(claim);
        changed();
        // The volume read this node before its last change, such as a drain. Tell it what it missed.
        if (claim.seenVersion() != version) {
            tell(claim);
        }
    }

    public void left(VolumeId volume, boolean forced) {
        heardFrom(volume);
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
        boolean repeated = draining == on;
        draining = on;
        announceOrder(repeated, now);
    }

    public void askToFence(boolean force, Instant now) {
        if (rules().has(Change.RUN_FENCE_COMMAND) && (!fenced() || lifting)) {
            fenceForced = force || (fencing() && fenceForced);
            fenceCommand.owe(true);
            changed();
        } else {
            fence(now);
        }
    }

    private void fence(Instant now) {
        boolean repeated = fenced() && !lifting;
        if (!repeated) {
            cleanups.suspend();
        }
        fencedAt = fencedAt == null ? now : fencedAt;
        lifting = false;
        announceOrder(repeated, now);
    }

    /** The fence stands until every volume has left and every deferred clean-up is done. */
    public void liftFence(Instant now) {
        lifting = fenced();
        fenceCommand.owe(false);
        cleanups.resume();
        cleanups.retryNow(now);
        changed();
    }

    /** Sends the last volumes away and ends. The deferred clean-ups of a fenced host are dropped. */
    public void retire(Instant now) {
        retiring = true;
        fenceCommand.owe(false);
        announce(now);
    }

    public void checkLedger(LedgerSummary ledger) {
        cleanups.requireIdle(ledger.volumes());
    }

    public void ledgerReported(LedgerSummary ledger, Instant now) {
        boolean unfenced = ledger.lifts(ordered::fencedSince);
        boolean undrained = ledger.lifts(ordered::drainedSince);
        fenceCommand.owe(fencing() && ordered.fencedSince(ledger.freeze()));
        cleanups.drop(volume -> unfenced || ledger.volumes().contains(volume));
        fencedAt = unfenced ? null : fencedAt;
        lifting &= !unfenced;
        draining &= !undrained;
        retiring &= deleted || !undrained;
        announce(now);
    }

    public void retryNow(Instant now) {
        outbox().retryNow(now);
        cleanups.retryNow(now);
        List.of(fenceCommand, claimSearch).forEach(chore -> chore.retryNow(now));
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
        if (lifting && !claimSearch.owed() && claims.isEmpty() && cleanups.cleared(now)) {
            lifting = false;
            fencedAt = null;
            announce(now);
        }
        boolean vacated = claims.isEmpty() || (keepsFence() && claims.allTerminated());
        if (retiring && !deleted && vacated && !claimSearch.owed() && !cleanups.running()) {
            plugins().keySet().forEach(plugin -> send(new Message.NodeReported(plugin, name, null)));
            deleted = true;
            changed();
        }
    }

    @Override
    public Optional<Step> begin(Instant now) {
        Optional<Step> step = NodeChores.begin(this, ordered.of(Standing.FENCED), now)
                .or(() -> retiring ? Optional.empty() : cleanups.begin(name, ordered.ofCleanups(), now));
        step.ifPresent(begun -> changed());
        return step;
    }

    @Override
    public boolean stillWants(Step step) {
        return step.kind() != StepKind.FENCE_COMMAND || fencing();
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        if (reply instanceof FoundClaims found) {
            claimSearch.succeeded();
            claims.adopt(found.claims()).forEach(this::tell);
        } else if (reply instanceof Reply.Fenced fence) {
            if (fenceCommand.succeeded()) {
                fencedByCommand = fence.byCommand();
                fence(now);
            }
        } else {
            cleanups.succeeded()
                    .filter(claims.volumes()::contains)
                    .ifPresent(volume -> send(new Message.CleanupDone(volume)));
        }
        changed();
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        switch (step.kind()) {
            case FIND_CLAIMS -> claimSearch.failed(step.kind(), failure, now);
            case FENCE_COMMAND -> fenceCommand.failed(step.kind(), failure, now);
            default -> cleanups.failed(failure, now);
        }
        changed();
    }

    @Override
    public void undeliverable(Message message, boolean forGood, Instant now) {
        if (message instanceof Message.NodeChanged lost) {
            claims.notDelivered(lost.volume(), forGood || (retiring && !keepsFence()));
            changed();
        }
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        cleanups.recover(endedAt);
        List.of(fenceCommand, claimSearch).forEach(Chore::recover);
        announce(now);
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return Times.earliestAfter(
                now, Stream.of(cleanups.nextWake(now).orElse(null), fenceCommand.nextRetry(), claimSearch.nextRetry()));
    }

    @Override
    public boolean ended() {
        return deleted && (claims.isEmpty() || !keepsFence());
    }

    @Override
    public Status status() {
        return cleanups.failing() || fenceCommandFailing() || claimSearch.retry() != null || claims.anyTerminated()
                ? Status.STUCK
                : Status.READY;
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
    public MemoLag memoLag() {
        return MemoLag.NEVER.unlessLarge(claims.all().size());
    }

    @Override
    public String details(Instant now) {
        return new NodeViews(this, claims, cleanups, Observation.at(now)).details();
    }

    /** Versions follow the clock, so that they also grow across a node's deletion and return. */
    public void announce(Instant now) {
        version = Math.max(version + 1, now.toEpochMilli());
        claims.all().forEach(this::tell);
        changed();
    }

    /** Clients repeat an order to wait for it, and a Signal to every volume each time would slow what they wait for. */
    private void announceOrder(boolean repeated, Instant now) {
        if (!repeated || !rules().has(Change.QUIET_REPEATED_ORDERS)) {
            announce(now);
        }
    }

    /** A volume that is recovered after the node has ended could never learn that it was fenced. */
    private boolean keepsFence() {
        return fenced() && rules().has(Change.KEEP_FENCE_UNTIL_HEARD);
    }

    private void heardFrom(VolumeId volume) {
        if (claimSearch.owed()) {
            claims.heardFrom(volume);
        }
    }

    private void tell(NodeClaim claim) {
        if (report != null) {
            send(new Message.NodeChanged(claim.volume(), claim.plugin()));
        }
    }
}
