package berth.workflows.ledger;

import berth.model.id.ScheduleName;
import java.time.Instant;

/** The schedule that took a snapshot. {@code volumeUid} keeps a later volume of the same ID from crowding it out. */
public record Scheduled(ScheduleName schedule, String volumeUid, Instant dueAt) {}
