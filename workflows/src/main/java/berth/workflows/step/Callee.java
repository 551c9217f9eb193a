package berth.workflows.step;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.text.Times;
import berth.workflows.effect.RetryState;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Whom a step calls, for sentences about it. */
public record Callee(
        StepKind.Side side, PluginName plugin, @Nullable NodeId node) {
    public Blocker holdFor(RetryState trouble) {
        Blocker hold = holdFor(trouble.cause(), trouble.error(), trouble.since());
        if (trouble.retryAt() != null) {
            return new Blocker(hold.waitingFor(), hold.reason(), trouble.retryAt());
        }
        return new Blocker(
                WaitingFor.OPERATOR,
                hold.reason() + " Resending it cannot help: it waits for the plugin to restart, or for berth gc.");
    }

    public Blocker holdFor(StepFailure.Cause cause, CallError error, Instant since) {
        return switch (cause) {
            case NO_WORKER, LOST -> workerAway(since);
            case PLUGIN_AWAY ->
                new Blocker(
                        onNode() ? WaitingFor.PLUGIN : WaitingFor.CONTROLLER,
                        "%s has not been ready since %s: %s"
                                .formatted(this, Times.format(since), sentence(error.message())));
            case NOT_SENT ->
                new Blocker(
                        WaitingFor.RETRY,
                        "%s cannot be sent %s: %s".formatted(this, error.rpc(), sentence(error.message())));
            default ->
                new Blocker(
                        waitingAfter(error.code()),
                        "%s answered %s with %s: %s"
                                .formatted(this, error.rpc(), error.code(), sentence(error.message())));
        };
    }

    /** A sentence for a failure that ends its request. */
    public String refusal(StepFailure failure, String subject) {
        CallError error = failure.error();
        String format = failure.cause() == StepFailure.Cause.ANSWERED
                ? "%s refused %s of %s with %s: %s"
                : "%s could not be sent %s of %s (%s): %s";
        return format.formatted(this, error.rpc(), subject, error.code(), sentence(error.message()));
    }

    public Blocker workerAway(Instant since) {
        String time = Times.format(since);
        return switch (side) {
            case NODE ->
                new Blocker(
                        WaitingFor.NODE,
                        "The worker of node %s has taken no call for plugin %s since %s."
                                .formatted(node, plugin, time));
            case CONTROLLER ->
                new Blocker(
                        WaitingFor.CONTROLLER,
                        "No cluster worker has taken a call for the controller of plugin %s since %s."
                                .formatted(plugin, time));
            case CLUSTER -> noClusterWorker(since);
        };
    }

    public static Blocker noClusterWorker(Instant since) {
        return new Blocker(
                WaitingFor.CONTROLLER,
                "No cluster worker has answered since " + Times.format(since)
                        + ". Start one with: berth worker cluster");
    }

    public Blocker stillRunning(String call, Instant since) {
        return new Blocker(
                onNode() ? WaitingFor.PLUGIN : WaitingFor.CONTROLLER,
                "%s has been working on %s since %s.".formatted(this, call, Times.format(since)));
    }

    private WaitingFor waitingAfter(Code code) {
        if (code != Code.UNAVAILABLE) {
            return WaitingFor.RETRY;
        }
        return onNode() ? WaitingFor.PLUGIN : WaitingFor.CONTROLLER;
    }

    private boolean onNode() {
        return side == StepKind.Side.NODE;
    }

    private static String sentence(String text) {
        return text.endsWith(".") ? text : text + ".";
    }

    @Override
    public String toString() {
        return switch (side) {
            case NODE -> "Plugin " + plugin + " on node " + node;
            case CONTROLLER -> "The controller of plugin " + plugin;
            case CLUSTER -> "The cluster worker";
        };
    }
}
