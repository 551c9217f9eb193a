package berth.workflows.volume.plan;

import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.Step;
import berth.workflows.effect.Effect;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * All that a volume knows of one kind of step.
 *
 * @param effects what each of its CSI calls does or undoes, in their order
 */
public record StepRule<C extends Call, R extends Reply>(
        ActivityLink<?, C, R> activity,
        Function<Task, List<Effect>> effects,
        BiFunction<Task, SendWindow, C> input,
        OnSuccess<C, R> onSuccess,
        OnFailure<C> onFailure,
        OnRefusal onRefusal) {

    /** Records what the reply says. The step's effects are already confirmed. */
    interface OnSuccess<C, R> {
        void apply(Task task, C call, R reply, Instant now);
    }

    /** Records what any failed round means. Returns true if the next step follows at once, with no failure counted. */
    interface OnFailure<C> {
        boolean apply(Task task, C call, StepFailure failure, Instant now);
    }

    /** Handles an answer that the retry table calls {@code FAIL}. Returns false if the step is still owed. */
    interface OnRefusal {
        boolean endRequest(Task task, StepFailure failure, Instant now);
    }

    /** A step with nothing more to record, which stays owed whatever the driver answers. */
    static <C extends Call, R extends Reply> StepRule<C, R> of(
            ActivityLink<?, C, R> activity,
            Function<Task, List<Effect>> effects,
            BiFunction<Task, SendWindow, C> input) {
        return new StepRule<>(
                activity,
                effects,
                input,
                (task, call, reply, now) -> {},
                (task, call, failure, now) -> false,
                (task, failure, now) -> false);
    }

    StepRule<C, R> then(OnSuccess<C, R> handler) {
        return new StepRule<>(activity, effects, input, handler, onFailure, onRefusal);
    }

    StepRule<C, R> ifRefused(OnRefusal handler) {
        return new StepRule<>(activity, effects, input, onSuccess, onFailure, handler);
    }

    StepRule<C, R> ifFailed(OnFailure<C> handler) {
        return new StepRule<>(activity, effects, input, onSuccess, handler, onRefusal);
    }

    Step step(Task task, SendWindow window) {
        return activity.step(input.apply(task, window), task.state().plugin(), task.node(), task.retry())
                .homedOn(task.state().home());
    }

    @SuppressWarnings("unchecked") // The step was made by this rule, and its activity returns R.
    void succeeded(Task task, Step step, Reply reply, Instant now) {
        onSuccess.apply(task, (C) step.call(), (R) reply, now);
    }

    @SuppressWarnings("unchecked") // The step was made by this rule.
    boolean failed(Task task, Step step, StepFailure failure, Instant now) {
        return onFailure.apply(task, (C) step.call(), failure, now);
    }
}
