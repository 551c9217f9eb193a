package berth.activities.call;

import berth.model.problem.Refusal;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Holds back what a frozen cluster must not do. Every step passes here, so no workflow has to be told of a freeze. */
public final class FreezeGate {
    private static final Set<StepKind> NEVER_HELD = EnumSet.of(
            StepKind.VALIDATE,
            StepKind.CREATE,
            StepKind.EXPAND,
            StepKind.MODIFY,
            StepKind.CREATE_SNAPSHOT,
            StepKind.NODE_EXPAND);

    private final Supplier<Optional<FreezeState>> freeze;

    public FreezeGate(Supplier<Optional<FreezeState>> freeze) {
        this.freeze = freeze;
    }

    /** Why the step must wait, if it must. An undo or a fence that was asked for since the freeze began passes. */
    public Optional<String> holds(StepKind kind, SendWindow window) {
        if (NEVER_HELD.contains(kind)) {
            return Optional.empty();
        }
        try {
            return freeze.get()
                    .flatMap(current -> awaited(current, window))
                    .map(what ->
                            "the cluster is frozen, and it waits for " + what + ". See why with: berth cluster status");
        } catch (Refusal temporalUnreachable) {
            return Optional.of(
                    "the worker cannot tell whether the cluster is frozen. " + temporalUnreachable.getMessage());
        }
    }

    private static Optional<String> awaited(FreezeState freeze, SendWindow window) {
        if (window.askedAt() == null || window.askedAt().isBefore(freeze.since())) {
            return Optional.of("the thaw");
        }
        return Optional.ofNullable(window.reportOf())
                .filter(node -> !freeze.hasReported(node))
                .map(node -> "node " + node + " to report what it holds");
    }
}
