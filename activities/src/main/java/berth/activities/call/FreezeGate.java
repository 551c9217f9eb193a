package berth.activities.call;

import berth.model.problem.Refusal;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import java.time.Instant;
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
        Instant askedAt = window.askedAt();
        try {
            return freeze.get()
                    .filter(current -> askedAt == null || askedAt.isBefore(current.since()))
                    .map(current ->
                            "the cluster is frozen, and it waits for the thaw. See why with: berth cluster status");
        } catch (Refusal temporalUnreachable) {
            return Optional.of(
                    "the worker cannot tell whether the cluster is frozen. " + temporalUnreachable.getMessage());
        }
    }
}
