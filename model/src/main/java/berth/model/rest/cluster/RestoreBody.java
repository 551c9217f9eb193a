package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some records of a backup. */
public record RestoreBody(
        @JsonPropertyDescription("As the backup's pages gave them, 1000 at most.") @Nullable
        List<BackupRecordJson> records) {}
