package berth.workflows.progress;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.text.Times;
import berth.workflows.effect.RetryState;
import berth.workflows.step.Callee;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Why something cannot go on yet, and until when if that is known. */
public record Blocker(
        WaitingFor waitingFor, String reason, @Nullable Instant until) {
    public Blocker(WaitingFor waitingFor, String reason) {
        this(waitingFor, reason, null);
    }

    public static Blocker lateCall(Instant until) {
        return new Blocker(
                WaitingFor.EARLIER_CALL,
                "A worker fell silent during an earlier call, which can still take effect until " + Times.format(until)
                        + ".",
                until);
    }

    public static Blocker retrying(Callee callee, RetryState retry) {
        Blocker failed = retry.workload()
                ? new Blocker(
                        WaitingFor.WORKLOAD,
                        "The volume is still in use on node %s: %s"
                                .formatted(callee.host(), retry.error().sentence()))
                : failed(callee, retry.cause(), retry.error(), retry.since());
        if (retry.retryAt() != null) {
            return new Blocker(failed.waitingFor, failed.reason, retry.retryAt());
        }
        return new Blocker(
                WaitingFor.OPERATOR,
                failed.reason + " Resending it cannot help: it waits for the plugin to restart, or for berth gc.");
    }

    static Blocker failed(Callee callee, StepFailure.Cause cause, CallError error, Instant since) {
        return switch (cause) {
            case NO_WORKER, LOST -> workerAway(callee, since);
            case PLUGIN_AWAY ->
                new Blocker(
                        plugin(callee),
                        "%s has not been ready since %s: %s".formatted(callee, Times.format(since), error.sentence()));
            case NOT_SENT ->
                new Blocker(
                        WaitingFor.RETRY, "%s cannot be sent %s: %s".formatted(callee, error.rpc(), error.sentence()));
            default ->
                new Blocker(
                        error.code() == Code.UNAVAILABLE ? plugin(callee) : WaitingFor.RETRY,
                        "%s answered %s with %s: %s".formatted(callee, error.rpc(), error.code(), error.sentence()));
        };
    }

    static Blocker workerAway(Callee callee, Instant since) {
        String time = Times.format(since);
        return switch (callee.host() == null ? callee.side() : StepKind.Side.NODE) {
            case NODE ->
                new Blocker(
                        WaitingFor.NODE,
                        "The worker of node %s has taken no call for plugin %s since %s."
                                .formatted(callee.host(), callee.plugin(), time));
            case CONTROLLER ->
                new Blocker(
                        WaitingFor.CONTROLLER,
                        "No cluster worker has taken a call for the controller of plugin %s since %s."
                                .formatted(callee.plugin(), time));
            case CLUSTER -> noClusterWorker(since);
        };
    }

    static Blocker noClusterWorker(Instant since) {
        return new Blocker(
                WaitingFor.CONTROLLER,
                "No cluster worker has answered since " + Times.format(since)
                        + ". Start one with: berth worker cluster");
    }

    static Blocker stillRunning(Callee callee, String call, Instant since) {
        return new Blocker(
                plugin(callee), "%s has been working on %s since %s.".formatted(callee, call, Times.format(since)));
    }

    private static WaitingFor plugin(Callee callee) {
        return callee.side() == StepKind.Side.NODE ? WaitingFor.PLUGIN : WaitingFor.CONTROLLER;
    }
}
