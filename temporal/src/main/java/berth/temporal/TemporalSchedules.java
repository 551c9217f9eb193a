package berth.temporal;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.ScheduleName;
import berth.model.problem.ProblemCode;
import berth.model.spec.ScheduleSpec;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Payloads;
import berth.workflows.schedule.ScheduleWorkflow;
import io.grpc.Status;
import io.temporal.api.enums.v1.ScheduleOverlapPolicy;
import io.temporal.client.schedules.Schedule;
import io.temporal.client.schedules.ScheduleActionResult;
import io.temporal.client.schedules.ScheduleActionStartWorkflow;
import io.temporal.client.schedules.ScheduleAlreadyRunningException;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleClientOptions;
import io.temporal.client.schedules.ScheduleDescription;
import io.temporal.client.schedules.ScheduleException;
import io.temporal.client.schedules.ScheduleIntervalSpec;
import io.temporal.client.schedules.ScheduleOptions;
import io.temporal.client.schedules.SchedulePolicy;
import io.temporal.client.schedules.ScheduleUpdate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The Schedules in Temporal that fire berth's schedules of snapshots. */
public final class TemporalSchedules {
    /** However long Temporal was away, the first time that it missed starts a run, and the rest are skipped. */
    private static final Duration CATCH_UP = Duration.ofDays(365);

    private final ScheduleClient client;

    /** {@code recent} are the last few times at which a run was due, oldest first. */
    public record Timetable(Instant nextRunAt, List<Instant> recent) {}

    public TemporalSchedules(EntityClient entities) {
        client = clientOf(entities);
    }

    public static ScheduleClient clientOf(EntityClient entities) {
        return ScheduleClient.newInstance(
                entities.client().getWorkflowServiceStubs(),
                ScheduleClientOptions.newBuilder()
                        .setNamespace(entities.client().getOptions().getNamespace())
                        .setDataConverter(Payloads.CONVERTER)
                        .build());
    }

    /** Throws a 400 if Temporal cannot read the spec. */
    public void set(ClusterId cluster, ScheduleName name, ScheduleSpec spec) {
        String id = WorkflowIds.schedule(cluster, name);
        var times = io.temporal.client.schedules.ScheduleSpec.newBuilder();
        Optional.ofNullable(spec.every())
                .ifPresent(every -> times.setIntervals(List.of(new ScheduleIntervalSpec(every))));
        Optional.ofNullable(spec.cron()).ifPresent(cron -> times.setCronExpressions(List.of(cron)));
        Optional.ofNullable(spec.timeZone()).ifPresent(times::setTimeZoneName);
        Schedule schedule = Schedule.newBuilder()
                .setAction(ScheduleActionStartWorkflow.newBuilder()
                        .setWorkflowType(ScheduleWorkflow.Firing.class)
                        .setArguments(id)
                        .setOptions(EntityClient.options(cluster, WorkflowIds.scheduleFiring(cluster, name), null)
                                .build())
                        .build())
                .setSpec(times.build())
                .setPolicy(SchedulePolicy.newBuilder()
                        .setOverlap(ScheduleOverlapPolicy.SCHEDULE_OVERLAP_POLICY_SKIP)
                        .setCatchupWindow(CATCH_UP)
                        .build())
                .build();
        var unused = call(() -> {
                    try {
                        return client.createSchedule(
                                id, schedule, ScheduleOptions.newBuilder().build());
                    } catch (ScheduleAlreadyRunningException exists) {
                        client.getHandle(id).update(before -> new ScheduleUpdate(schedule));
                        return true;
                    }
                })
                .orElseThrow(() -> UpdateSender.stale(id));
    }

    public void delete(ClusterId cluster, ScheduleName name) {
        var unused = call(() -> {
            client.getHandle(WorkflowIds.schedule(cluster, name)).delete();
            return true;
        });
    }

    /** Empty if it is missing, paused, or has no time left to run at. */
    public Optional<Timetable> timetable(ClusterId cluster, ScheduleName name) {
        return call(() -> client.getHandle(WorkflowIds.schedule(cluster, name)).describe())
                .filter(found -> !requireNonNull(found.getSchedule().getState()).isPaused())
                .map(ScheduleDescription::getInfo)
                .filter(info -> !info.getNextActionTimes().isEmpty())
                .map(info -> new Timetable(
                        info.getNextActionTimes().get(0),
                        info.getRecentActions().stream()
                                .map(ScheduleActionResult::getScheduledAt)
                                .sorted()
                                .toList()));
    }

    private static <R> Optional<R> call(Supplier<R> call) {
        return TemporalCalls.ifFound(() -> {
            try {
                return call.get();
            } catch (ScheduleException e) {
                Status status = Status.fromThrowable(e);
                throw status.getCode() == Status.Code.INVALID_ARGUMENT
                        ? ProblemCode.MALFORMED.refusal(
                                "Temporal cannot use this cron or timeZone (%s). Write it like \"30 2 * * *\".",
                                status.getDescription())
                        : status.asRuntimeException();
            }
        });
    }
}
