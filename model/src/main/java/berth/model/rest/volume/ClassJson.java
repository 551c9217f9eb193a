package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A class: defaults for the fields of new volumes. It is both the body of a PUT and the answer. */
public record ClassJson(
        @JsonPropertyDescription("The class's own name, as in the path.") @Nullable
        String name,

        @Nullable String plugin,
        @Nullable Map<String, String> context,
        @Nullable Map<String, String> parameters,
        @Nullable Map<String, String> mutableParameters,
        @Nullable List<CapabilityJson> capabilities,
        @Nullable String fsType,

        @JsonPropertyDescription("Those with a credential are sealed, and show as ***.") @Nullable
        List<String> mountFlags,

        @Nullable String mountGroup,
        VolumeBody.@Nullable Range capacity,
        @Nullable TopologyJson topology,
        @Nullable String node,
        @Nullable OwnershipJson ownership,
        @Nullable String secretsRef,

        @JsonPropertyDescription(VolumeBody.SECRETS_REFS) @Nullable
        Map<String, String> secretsRefs,

        @JsonPropertyDescription("Sealed with the secret key. Omitted or masked as ***, they are kept.") @Nullable
        Map<String, String> secrets,

        @Nullable Map<String, String> labels,
        @JsonProperty("protected") @Nullable Boolean isProtected,
        @Nullable AutoGrowJson autoGrow) {

    /** The fields of {@code volume} that a class can have. */
    public static ClassJson of(@Nullable String name, VolumeBody volume) {
        return new ClassJson(
                name,
                volume.plugin(),
                volume.context(),
                volume.parameters(),
                volume.mutableParameters(),
                volume.capabilities(),
                volume.fsType(),
                volume.mountFlags(),
                volume.mountGroup(),
                volume.capacity(),
                volume.topology(),
                volume.node(),
                volume.ownership(),
                volume.secretsRef(),
                volume.secretsRefs(),
                volume.secrets(),
                volume.labels(),
                volume.isProtected(),
                volume.autoGrow());
    }

    /** A volume with these fields and no others. */
    public VolumeBody asVolume() {
        return new VolumeBody(
                plugin,
                null,
                null,
                null,
                context,
                parameters,
                mutableParameters,
                capabilities,
                fsType,
                mountFlags,
                mountGroup,
                capacity,
                null,
                topology,
                node,
                ownership,
                secretsRef,
                secretsRefs,
                secrets,
                labels,
                isProtected,
                autoGrow);
    }

    /** The default would print secrets. */
    @Override
    public String toString() {
        return "ClassJson[name=" + name + "]";
    }
}
