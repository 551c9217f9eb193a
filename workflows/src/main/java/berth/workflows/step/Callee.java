package berth.workflows.step;

import berth.model.csi.CallError;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import org.jspecify.annotations.Nullable;

/**
 * Whom a step calls. As text it is the subject of a sentence.
 *
 * @param host the node whose worker makes the call, if a node's does
 */
public record Callee(
        StepKind.Side side, PluginName plugin, @Nullable NodeId host) {
    /** {@code node} is where the step acts, and {@code home} where a node-local volume lives. */
    public static Callee of(StepKind.Side side, PluginName plugin, @Nullable NodeId node, @Nullable NodeId home) {
        return new Callee(
                side,
                plugin,
                switch (side) {
                    case NODE -> node;
                    case CONTROLLER -> home;
                    case CLUSTER -> null;
                });
    }

    /** For a failure that ends its request. */
    public Problem refusal(StepFailure failure, String subject) {
        CallError error = failure.error();
        String format = failure.cause() == StepFailure.Cause.ANSWERED
                ? "%s refused %s of %s with %s: %s"
                : "%s could not be sent %s of %s (%s): %s";
        return new Problem(
                ProblemCode.DRIVER_REFUSED,
                format.formatted(this, error.rpc(), subject, error.code(), error.sentence()));
    }

    @Override
    public String toString() {
        return switch (side) {
            case NODE -> "Plugin " + plugin + " on node " + host;
            case CONTROLLER -> "The controller of plugin " + plugin + (host == null ? "" : " on node " + host);
            case CLUSTER -> "The cluster worker";
        };
    }
}
