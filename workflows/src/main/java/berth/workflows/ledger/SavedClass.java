package berth.workflows.ledger;

import berth.model.id.ClassName;
import berth.model.spec.VolumeFields;
import java.util.Objects;
import java.util.stream.Stream;

/** A class, as a backup has it. Its secrets are sealed. */
public record SavedClass(ClassName name, VolumeFields fields) {
    public SavedClass {
        // A backup is input from outside.
        Stream.of(name, fields.mount(), fields.capacity(), fields.topology(), fields.credentials())
                .forEach(Objects::requireNonNull);
    }
}
