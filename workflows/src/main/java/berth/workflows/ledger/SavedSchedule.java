package berth.workflows.ledger;

import java.util.Objects;
import berth.model.id.ScheduleName;
import berth.model.spec.ScheduleSpec;
import java.util.stream.Stream;
import static java.util.Objects.requireNonNull;

/** A schedule, as a backup has it. */
public record SavedSchedule(ScheduleName name, ScheduleSpec spec) {
    public SavedSchedule {
        // A backup is input from outside.
        Stream.of(name, spec).forEach(Objects::requireNonNull);
    }
}
