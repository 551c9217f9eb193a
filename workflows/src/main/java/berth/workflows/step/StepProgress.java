package berth.workflows.step;

/**
 * An activity's heartbeat details: how far its attempts have got, so that a retry resends nothing that is confirmed.
 * The counts are those of {@link StepFailure}.
 */
public record StepProgress(int attempt, int finished, int touched) {}
