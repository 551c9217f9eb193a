package berth.workflows.schedule.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.id.ClusterId;
import berth.model.id.ScheduleName;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.spec.ScheduleSpec;
import berth.model.text.Times;
import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.ScheduleActivities;
import berth.workflows.activity.Step;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Chore;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.Markdown;
import berth.workflows.entity.MemoLag;
import berth.workflows.ledger.SavedSchedule;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.progress.Observation;
import berth.workflows.progress.Progress;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schedule of snapshots. Temporal's Schedule only tells the time, and this does the rest: one run at a time, and then
 * further passes until that run's snapshots are ready or have failed.
 */
public final class ScheduleState extends EntityState implements Entity {
    /** A deleted one stays for as long as a PUT that was read earlier could still arrive. */
    private static final Duration LINGER = Stamp.LIFETIME.plus(SendWindow.CLOCK_SKEW);

    private static final ActivityLink<?, ScheduleActivities.Sync, ?> SYNC =
            new ActivityLink<>(StepKind.SYNC_SCHEDULE, ScheduleActivities.class, work -> work::sync);
    private static final ActivityLink<?, ScheduleActivities.Pass, ?> PASS =
            new ActivityLink<>(StepKind.RUN_SCHEDULE, ScheduleActivities.class, work -> work::pass);

    private final ClusterId cluster;
    private final ScheduleName name;
    private final RecentRequests requests = new RecentRequests();
    private final Chore sync = new Chore();
    private final Chore pass = new Chore();
    private final Coverage coverage = new Coverage();

    private @Nullable ScheduleSpec spec;

    /** What Temporal's Schedule is known to have. */
    private @Nullable ScheduleSpec synced;

    private @Nullable Problem refusal;
    private @Nullable Instant changedAt;
    private @Nullable Instant lastRunAt;

    /** The run's first pass has yet to finish. */
    private boolean taking;

    private int passes;
    private @Nullable Instant nextPassAt;
    private boolean ended;

    @JsonCreator
    public ScheduleState(@JsonProperty("cluster") ClusterId cluster, @JsonProperty("name") ScheduleName name) {
        this.cluster = cluster;
        this.name = name;
    }

    public ScheduleName name() {
        return name;
    }

    /** Empty before the first PUT, and after a DELETE. */
    public Optional<SavedSchedule> saved() {
        return Optional.ofNullable(spec).map(present -> new SavedSchedule(name, present));
    }

    /** Why Temporal would not have the last PUT, which was therefore taken back. */
    public Optional<Problem> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Empty once the last PUT or DELETE has taken effect. After a DELETE no run goes on. */
    public Optional<Progress> unfinished(Observation seen) {
        boolean busy = sync.owed() || (spec == null && pass.running());
        return seen.overrule(Optional.of(sync.progress("Temporal's Schedule is being set, or a run is being stopped."))
                .filter(progress -> busy));
    }

    public @Nullable Instant changedAt() {
        return changedAt;
    }

    public @Nullable Instant lastRunAt() {
        return lastRunAt;
    }

    public Coverage coverage() {
        return coverage;
    }

    public @Nullable String lastError() {
        RetryState retry = pass.retry();
        return retry == null
                ? coverage.error()
                : "The run failed, and is tried again: " + retry.error().sentence();
    }

    public void check(Stamp stamp, Instant now) {
        stamp.requireFresh(now);
        if (ended) {
            throw ProblemCode.STALE_REQUEST.refusal("Schedule %s is just ending. Send the request again.", name);
        }
        requests.requireLatest(stamp, "schedule " + name);
    }

    /** Without a spec it is deleted. A repeat sets Temporal's Schedule again, which someone may have removed. */
    public void define(@Nullable ScheduleSpec wanted, Stamp stamp, Instant now) {
        askedBy(stamp);
        requests.add(stamp);
        changedAt = wanted != null && wanted.equals(spec) ? changedAt : now;
        spec = wanted;
        refusal = null;
        if (wanted == null) {
            pass.owe(false);
            taking = false;
            nextPassAt = null;
            lastRunAt = null;
            coverage.clear();
        }
        retryNow(now);
    }

    /** Does nothing while the run before is still taking its snapshots. */
    public void fire(Instant now) {
        if (spec != null && (!taking || (pass.retry() != null && !pass.running()))) {
            lastRunAt = now;
            taking = true;
            passes = 0;
            nextPassAt = null;
            pass.owe(true);
            pass.retryNow(now);
            changed();
        }
    }

    public void retryNow(Instant now) {
        sync.owe(true);
        List.of(sync, pass).forEach(chore -> chore.retryNow(now));
        changed();
    }

    @Override
    public void settle(Instant now) {
        if (nextPassAt != null && !nextPassAt.isAfter(now)) {
            nextPassAt = null;
            pass.owe(true);
        }
        changedAt = requireNonNullElse(changedAt, now);
        ended = spec == null && !sync.owed() && !changedAt.plus(LINGER).isAfter(now);
    }

    @Override
    public Optional<Step> begin(Instant now) {
        Optional<Step> step = sync.begin(
                        now,
                        (window, retry) ->
                                SYNC.step(new ScheduleActivities.Sync(window, cluster, name, spec), null, null, retry))
                .or(() -> pass.begin(
                        now,
                        (window, retry) -> PASS.step(
                                new ScheduleActivities.Pass(
                                        window, cluster, name, requireNonNull(spec), requireNonNull(lastRunAt), taking),
                                null,
                                null,
                                retry)));
        step.ifPresent(begun -> changed());
        return step;
    }

    @Override
    public boolean stillWants(Step step) {
        return !(step.call() instanceof ScheduleActivities.Pass call)
                || call.spec().equals(spec);
    }

    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        if (step.call() instanceof ScheduleActivities.Sync call) {
            synced(call.spec(), ((Reply.Verdict) reply).refusal());
        } else if (pass.succeeded()) {
            passed((ScheduleActivities.Pass) step.call(), (ScheduleActivities.Passed) reply, now);
        }
        changed();
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        (step.kind() == StepKind.SYNC_SCHEDULE ? sync : pass).failed(step.kind(), failure, now);
        changed();
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        List.of(sync, pass).forEach(Chore::recover);
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return Times.earliestAfter(
                now,
                Stream.of(
                        sync.nextRetry(),
                        pass.nextRetry(),
                        nextPassAt,
                        spec == null && changedAt != null ? changedAt.plus(LINGER) : null));
    }

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public MemoLag memoLag() {
        return MemoLag.NEVER.unlessLarge(coverage.since().size());
    }

    @Override
    public ScheduleState memo() {
        return this;
    }

    @Override
    public ClusterId cluster() {
        return cluster;
    }

    @Override
    public String details(Instant now) {
        return Markdown.text(
                spec == null
                        ? "Schedule " + name + " is deleted."
                        : "Schedule %s keeps %d snapshots of each of %d volumes. %s"
                                .formatted(
                                        name, spec.keep(), coverage.since().size(), Objects.toString(lastError(), "")));
    }

    private void synced(@Nullable ScheduleSpec sent, @Nullable Problem why) {
        sync.succeeded();
        if (why == null) {
            synced = sent;
        } else if (Objects.equals(sent, spec)) {
            refusal = why;
            spec = synced;
            pass.owe(pass.owed() && spec != null);
        }
        sync.owe(!Objects.equals(spec, synced));
    }

    private void passed(ScheduleActivities.Pass call, ScheduleActivities.Passed result, Instant now) {
        coverage.passed(result, call.takes(), now);
        if (!call.dueAt().equals(lastRunAt)) {
            pass.owe(taking); // The next run came due during this pass.
            return;
        }
        taking = false;
        nextPassAt = result.unfinished() ? now.plus(RetryTable.backoff(++passes)) : null;
    }
}
