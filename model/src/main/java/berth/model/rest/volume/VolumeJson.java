package berth.model.rest.volume;

import static java.util.Objects.requireNonNullElse;

import berth.model.rest.common.CallErrorJson;
import berth.model.rest.common.ProgressJson;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A volume as the API answers it. A PUT of this changes nothing. */
public record VolumeJson(
        String id,

        @JsonPropertyDescription("Tells this volume from an earlier or later one with the same ID.") @Nullable
        String uid,

        String plugin,
        @JsonProperty("class") @Nullable String className,
        @Nullable String externalId,
        @Nullable String name,
        String state,

        @JsonPropertyDescription("Its size, if the driver gave one.") @Nullable
        Long capacityBytes,

        Range capacity,
        List<CapabilityJson> capabilities,
        @Nullable String fsType,
        @JsonPropertyDescription("Credentials show as ***.") List<String> mountFlags,
        @Nullable String mountGroup,
        Map<String, String> context,
        Map<String, String> parameters,
        Map<String, String> mutableParameters,
        @Nullable SourceJson source,
        @Nullable TopologyJson topology,

        @JsonPropertyDescription("Where the driver says that it can be reached from.")
        List<Map<String, String>> accessibleTopology,

        @Nullable String node,
        @Nullable OwnershipJson ownership,
        @Nullable String secretsRef,
        @Nullable Map<String, String> secretsRefs,
        @JsonPropertyDescription("Each value shows as ***.") Map<String, String> secrets,
        Map<String, String> labels,
        @JsonProperty("protected") boolean isProtected,

        @JsonPropertyDescription("That of its first abnormal attachment.") @Nullable
        ConditionJson condition,

        @Nullable AutoGrowJson autoGrow,

        @JsonPropertyDescription("The volume with the data that its last revert replaced, until its next attach.")
        @Nullable
        String replaced,

        List<AttachmentJson> attachments,
        @Nullable String step,
        @Nullable Integer attempts,
        @Nullable String waitingFor,
        @Nullable String reason,
        @Nullable CallErrorJson lastError,
        @Nullable Instant nextRetryAt,
        List<String> warnings,
        String traceUrl)
        implements ProgressJson {
    public static final String CREATING = "creating";
    public static final String READY = "ready";
    public static final String DELETING = "deleting";
    public static final String DELETED = "deleted";

    public VolumeJson {
        capacity = requireNonNullElse(capacity, new Range(null, null));
        capabilities = requireNonNullElse(capabilities, List.of());
        mountFlags = requireNonNullElse(mountFlags, List.of());
        attachments = requireNonNullElse(attachments, List.of());
        warnings = requireNonNullElse(warnings, List.of());
        context = requireNonNullElse(context, Map.of());
        parameters = requireNonNullElse(parameters, Map.of());
        secrets = requireNonNullElse(secrets, Map.of());
        labels = requireNonNullElse(labels, Map.of());
    }

    /** The size that was asked for, in bytes. */
    public record Range(@Nullable Long min, @Nullable Long max) {}
}
