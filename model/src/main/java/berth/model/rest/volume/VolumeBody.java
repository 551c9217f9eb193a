package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of a volume. The answer's other fields are ignored, so an answer can be sent back. */
@JsonIgnoreProperties({
    "id",
    "uid",
    "condition",
    "state",
    "capacityBytes",
    "accessibleTopology",
    "attachments",
    "step",
    "attempts",
    "waitingFor",
    "reason",
    "lastError",
    "nextRetryAt",
    "warnings",
    "traceUrl",
    "replaced"
})
public record VolumeBody(
        @JsonPropertyDescription("Required, unless the class has one.") @Nullable
        String plugin,

        @JsonProperty("class")
        @JsonPropertyDescription("A class whose fields are copied once, under those given here.")
        @Nullable
        String className,

        @JsonPropertyDescription("The driver's ID of a volume to register. Without it, one is created.") @Nullable
        String externalId,

        @JsonPropertyDescription("What CreateVolume is told. By default unique to this record.") @Nullable
        String name,

        @JsonPropertyDescription("The volume context of a registered volume.") @Nullable
        Map<String, String> context,

        @Nullable Map<String, String> parameters,

        @JsonPropertyDescription("Those that a later PUT may change.") @Nullable
        Map<String, String> mutableParameters,

        @JsonPropertyDescription("By default single-node-writer and mount.") @Nullable
        List<CapabilityJson> capabilities,

        @Nullable String fsType,

        @JsonPropertyDescription("Those with a credential are sealed.") @Nullable
        List<String> mountFlags,

        @Nullable String mountGroup,

        @JsonPropertyDescription("A larger min grows the volume.") @Nullable
        Range capacity,

        @Nullable SourceJson source,
        @Nullable TopologyJson topology,

        @JsonPropertyDescription("Makes it where this node can reach it. Required for a node-local plugin.") @Nullable
        String node,

        @Nullable OwnershipJson ownership,

        @JsonPropertyDescription("A folder under each worker's --secrets-dir.") @Nullable
        String secretsRef,

        @JsonPropertyDescription(SECRETS_REFS) @Nullable Map<String, String> secretsRefs,

        @JsonPropertyDescription("Sealed with the secret key. Omitted or masked as ***, they are kept.") @Nullable
        Map<String, String> secrets,

        @JsonPropertyDescription("For you and your tools; no driver hears of them. Omitted or empty, they are kept.")
        @Nullable
        Map<String, String> labels,

        @JsonProperty("protected")
        @JsonPropertyDescription("While true, it cannot be deleted. Omitted, it is kept.")
        @Nullable
        Boolean isProtected,

        @Nullable AutoGrowJson autoGrow) {

    static final String SECRETS_REFS = "Overrides secretsRef by operation: provisioner, snapshotter, controllerPublish,"
            + " controllerExpand, nodeStage, nodePublish or nodeExpand.";

    /** Sizes in bytes. The server also reads text such as {@code 10GiB}. */
    public record Range(@Nullable Long min, @Nullable Long max) {}

    /** The default would print secrets. */
    @Override
    public String toString() {
        return "VolumeBody[plugin=" + plugin + "]";
    }
}
