package berth.workflows.activity;

import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.workflows.effect.RetryState;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepKind;
import io.temporal.workflow.Async;
import io.temporal.workflow.Functions;
import io.temporal.workflow.Workflow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Links a kind of step to the activity method that runs it, so that the compiler checks its input and its reply. The
 * step's timeouts and retry policy are {@link ActivityPolicies#forStep}'s.
 *
 * @param method picks the method from a stub, as in {@code node -> node::publish}
 */
public record ActivityLink<A, C extends Call, R extends Reply>(
        StepKind kind, Class<A> activities, Function<A, StubMethod<C, R>> method) {
    /** A reference to a stub's method. The SDK schedules only such a reference without starting a thread. */
    public interface StubMethod<C, R> extends Functions.Func1<C, R> {}

    public static <C extends Call, R extends Reply> ActivityLink<ClusterActivities, C, R> inCluster(
            StepKind kind, Function<ClusterActivities, StubMethod<C, R>> method) {
        return new ActivityLink<>(kind, ClusterActivities.class, method);
    }

    public static <C extends Call, R extends Reply> ActivityLink<ControllerActivities, C, R> atController(
            StepKind kind, Function<ControllerActivities, StubMethod<C, R>> method) {
        return new ActivityLink<>(kind, ControllerActivities.class, method);
    }

    public static <C extends Call, R extends Reply> ActivityLink<NodeActivities, C, R> onNode(
            StepKind kind, Function<NodeActivities, StubMethod<C, R>> method) {
        return new ActivityLink<>(kind, NodeActivities.class, method);
    }

    /** {@code retry} is absent for the first round. */
    public Step step(C call, @Nullable PluginName plugin, @Nullable NodeId node, @Nullable RetryState retry) {
        return new Step(
                kind,
                plugin,
                node,
                null,
                retry == null ? 1 : retry.rounds() + 1,
                call,
                options -> Async.function(method.apply(Workflow.newActivityStub(activities, options)), call));
    }
}
