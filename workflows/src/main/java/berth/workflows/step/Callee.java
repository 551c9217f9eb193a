package berth.workflows.step;

import berth.model.csi.CallError;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import org.jspecify.annotations.Nullable;

/** Whom a step calls. As text it is the subject of a sentence. */
public record Callee(
        StepKind.Side side, PluginName plugin, @Nullable NodeId node) {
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
            case NODE -> "Plugin " + plugin + " on node " + node;
            case CONTROLLER -> "The controller of plugin " + plugin;
            case CLUSTER -> "The cluster worker";
        };
    }
}
