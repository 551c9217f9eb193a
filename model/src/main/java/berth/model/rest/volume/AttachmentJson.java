package berth.model.rest.volume;

import static java.util.Objects.requireNonNullElse;

import berth.model.rest.common.CallErrorJson;
import berth.model.rest.common.ProgressJson;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An attachment as the API answers it. */
public record AttachmentJson(
        String name,

        @JsonPropertyDescription("Tells this attachment from an earlier or later one of the same name.")
        String uid,

        String volume,
        String node,
        boolean readOnly,
        @Nullable String owner,
        String accessMode,
        String accessType,
        boolean queue,
        @Nullable String timeout,
        String state,

        @JsonPropertyDescription("When it entered its state.")
        Instant since,

        @JsonPropertyDescription("Where it is on the node, once attached. It never changes.") @Nullable
        String path,

        @Nullable ConditionJson condition,

        @JsonPropertyDescription("When its mount was last made again. Files opened before then must be opened again.")
        @Nullable
        Instant restoredAt,

        @JsonPropertyDescription("The CSI call that is due or running.") @Nullable
        String step,

        @Nullable Integer attempts,
        @Nullable String waitingFor,

        @JsonPropertyDescription("What holds it up, or why it failed.") @Nullable
        String reason,

        @JsonPropertyDescription("The attachment that it is queued behind.") @Nullable
        String queuedBehind,

        @JsonPropertyDescription("The workflow of what it waits for: the holder's volume, its node or its plugin.")
        @Nullable
        String waitingForUrl,

        @Nullable CallErrorJson lastError,
        @Nullable Instant nextRetryAt,
        List<String> warnings,

        @JsonPropertyDescription("Its volume's workflow in the Temporal web UI.")
        String traceUrl)
        implements ProgressJson {
    public static final String ATTACHING = "attaching";
    public static final String ATTACHED = "attached";
    public static final String DETACHING = "detaching";
    public static final String DETACHED = "detached";
    public static final String FAILED = "failed";

    public AttachmentJson {
        warnings = requireNonNullElse(warnings, List.of());
    }
}
