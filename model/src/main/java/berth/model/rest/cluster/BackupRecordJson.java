package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One record of a backup, which is one line of its file. */
public record BackupRecordJson(
        @JsonPropertyDescription(
                "plugin, class, volume, snapshot, schedule, or skipped for one that is being created or deleted.")
        String kind,

        String name,

        @JsonPropertyDescription("All that berth keeps of it, with secrets sealed. Pass it on unchanged.") @Nullable
        Map<String, Object> saved,

        @JsonPropertyDescription("Why it was skipped.") @Nullable
        String reason) {
    public static final String PLUGIN = "plugin";
    public static final String CLASS = "class";
    public static final String VOLUME = "volume";
    public static final String SNAPSHOT = "snapshot";
    public static final String SCHEDULE = "schedule";
    public static final String SKIPPED = "skipped";

    /** Of one request to restore, and so of one record. */
    public static final int MOST_BYTES = 1024 * 1024;
}
