package berth.workflows.ledger;

import berth.model.id.ScheduleName;
import berth.model.spec.ScheduleSpec;
import java.util.Objects;
import java.util.stream.Stream;

/** A schedule, as a backup has it. */
public record SavedSchedule(ScheduleName name, ScheduleSpec spec) {
    public SavedSchedule {
        // A backup is input from outside.
        Stream.of(name, spec).forEach(Objects::requireNonNull);
    }
}
