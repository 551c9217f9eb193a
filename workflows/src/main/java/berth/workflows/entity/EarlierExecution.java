package berth.workflows.entity;

import java.time.Instant;

/** The last run that had steps, while the runs since then have had none. */
public record EarlierExecution(String runId, Instant endedAt) {}
