package berth.workflows.simulation;

import berth.workflows.entity.Rules;

/** Which rules the cluster workers of a {@link Simulation} have. */
enum Deployment {
    OLDER_RULES,
    LATEST_RULES,
    /** Older ones, and from a random moment the latest, with whatever is in flight by then. */
    UPGRADED_IN_MID_RUN;

    /** The seeds take turns at the older revisions. */
    Rules atStart(long seed) {
        return this == LATEST_RULES ? Rules.LATEST : new Rules((int) (seed % Rules.LATEST.revision()));
    }
}
