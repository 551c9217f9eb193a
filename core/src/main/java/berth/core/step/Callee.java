package berth.core.step;

import berth.core.csi.Code;
import berth.core.id.NodeId;
import berth.core.id.PluginName;
import berth.core.text.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Whom a step calls, for sentences about it. */
public record Callee(
        StepKind.Side side, PluginName plugin, @Nullable NodeId node) {
    public Hold holdFor(Trouble trouble) {
        Hold hold = holdFor(trouble.cause(), trouble.error(), trouble.since());
        if (trouble.retryAt() != null) {
            return new Hold(hold.waitingFor(), hold.reason(), trouble.retryAt());
        }
        return new Hold(
                WaitingFor.OPERATOR,
                hold.reason() + " Resending it cannot help: it waits for the plugin to restart, or for berth gc.");
    }

    public Hold holdFor(StepFailure.Cause cause, CallError error, Instant since) {
        return switch (cause) {
            case NO_WORKER, LOST -> workerAway(since);
            case PLUGIN_AWAY ->
                new Hold(
                        onNode() ? WaitingFor.PLUGIN : WaitingFor.CONTROLLER,
                        "%s has not been ready since %s: %s"
                                .formatted(this, Times.format(since), sentence(error.message())));
            case NOT_SENT ->
                new Hold(
                        WaitingFor.RETRY,
                        "%s cannot be sent %s: %s".formatted(this, error.rpc(), sentence(error.message())));
            default ->
                new Hold(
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

    public Hold workerAway(Instant since) {
        String time = Times.format(since);
        return switch (side) {
            case NODE ->
                new Hold(
                        WaitingFor.NODE,
                        "The worker of node %s has taken no call for plugin %s since %s."
                                .formatted(node, plugin, time));
            case CONTROLLER ->
                new Hold(
                        WaitingFor.CONTROLLER,
                        "No cluster worker has taken a call for the controller of plugin %s since %s."
                                .formatted(plugin, time));
            case CLUSTER -> noClusterWorker(since);
        };
    }

    public static Hold noClusterWorker(Instant since) {
        return new Hold(
                WaitingFor.CONTROLLER,
                "No cluster worker has answered since " + Times.format(since)
                        + ". Start one with: berth worker cluster");
    }

    public Hold stillRunning(String call, Instant since) {
        return new Hold(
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
