package berth.workflows.volume.state;

import berth.workflows.effect.RetryTrigger;
import berth.workflows.effect.RunningStep;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a volume's waiting steps due. */
public record StepRetries(VolumeState state) {
    public void on(NodePlacement placement, RetryTrigger trigger, Instant now) {
        state.nodeEffects(placement).forEach(effect -> effect.retryNow(trigger, now));
        placement.run(triggered(placement.running(), StepKind.Side.NODE, trigger));
    }

    public void atController(RetryTrigger trigger, Instant now) {
        state.controllerEffects().forEach(effect -> effect.retryNow(trigger, now));
        state.placements().forEach(each -> each.run(triggered(each.running(), StepKind.Side.CONTROLLER, trigger)));
        state.storage().run(triggered(state.storage().running(), StepKind.Side.CONTROLLER, trigger));
    }

    /** Those that a freeze holds, once they have been asked for again. */
    public void heldOn(NodePlacement placement, Instant now) {
        Stream.concat(state.mountEffects(placement), Stream.of(placement.controller()))
                .forEach(effect -> effect.retryIfHeld(now));
    }

    private static @Nullable RunningStep triggered(
            @Nullable RunningStep step, StepKind.Side side, RetryTrigger trigger) {
        return step == null ? null : step.triggered(side, trigger);
    }
}
