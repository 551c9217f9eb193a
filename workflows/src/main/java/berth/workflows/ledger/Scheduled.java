package berth.workflows.ledger;

import java.time.Instant;
import berth.model.id.ScheduleName;

/** The schedule that took a snapshot. {@code volumeUid} keeps a later volume of the same ID from crowding it out. */
public record Scheduled(ScheduleName schedule, String volumeUid, Instant dueAt) {}
