package berth.worker;

import java.time.Duration;

/** What a worker tells the workflows. While Temporal is unreachable, both methods throw a Refusal and are retried. */
interface Reporter {
    /** Starts the workflows that the worker needs. Called at its start, after each absence, and at each recheck. */
    void register(boolean afterAbsence);

    /** Called often, so it sends nothing unless something has changed. */
    void report();

    /** How often to check that Temporal still has what was reported. */
    default Duration recheck() {
        return Duration.ofMinutes(1);
    }
}
