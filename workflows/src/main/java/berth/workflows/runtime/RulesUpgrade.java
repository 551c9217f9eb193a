package berth.workflows.runtime;

import berth.workflows.entity.EntityState;
import berth.workflows.entity.Rules;
import io.temporal.workflow.Workflow;

/**
 * Moves a run to the latest rules at the first event that it handles under this code, and replays that move.
 *
 * <p>{@code getVersion} answers alike for one ID throughout a run, so each workflow task asks under an ID of its own.
 * A task that older code ran has no marker, and the run's rules stay. The first that this code runs records the
 * revision. The state carries it into later runs, which ask nothing, so a resting run stays free of commands.
 */
final class RulesUpgrade {
    private final EntityState state;
    private long askedAt = -1;

    RulesUpgrade(EntityState state) {
        this.state = state;
        if (state.rules().revision() > Rules.LATEST.revision()) {
            throw new IllegalStateException(
                    "A newer berth ran this workflow, under revision %d of the rules; this one has up to revision %d. Upgrade this cluster worker."
                            .formatted(state.rules().revision(), Rules.LATEST.revision()));
        }
    }

    /** Must precede each event. It does not block. */
    Rules current() {
        long task = Workflow.getInfo().getHistoryLength();
        if (!state.rules().equals(Rules.LATEST) && task != askedAt) {
            askedAt = task;
            int recorded = Workflow.getVersion("rules-" + task, Workflow.DEFAULT_VERSION, Rules.LATEST.revision());
            if (recorded != Workflow.DEFAULT_VERSION) {
                state.follow(new Rules(recorded));
            }
        }
        return state.rules();
    }
}
