package berth.api.requests;

import berth.api.answers.CapabilityJson;
import berth.api.answers.SourceJson;
import berth.api.answers.TopologyJson;
import berth.api.answers.VolumeJson;
import berth.api.json.AnsweredWith;
import berth.api.json.Doc;
import berth.api.json.Size;
import berth.api.service.volume.VolumeRequest;
import berth.model.csi.Capacity;
import berth.model.csi.TopologyRequest;
import berth.model.id.ExternalVolumeId;
import berth.model.id.PluginName;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of a volume. */
@AnsweredWith(VolumeJson.class)
public record VolumeBody(
        PluginName plugin,

        @Doc("The driver's ID of a volume to register. Without it, one is created.") @Nullable
        String externalId,

        @Doc("What CreateVolume is told. By default unique to this record.") @Nullable
        String name,

        @Doc("The volume context of a registered volume.") @Nullable
        Map<String, String> context,

        @Nullable Map<String, String> parameters,
        @Doc("Those that a later PUT may change.") @Nullable Map<String, String> mutableParameters,

        @Doc("By default single-node-writer and mount.") @Nullable
        List<CapabilityJson> capabilities,

        @Nullable String fsType,

        @Doc("Those with a credential are sealed.") @Nullable
        List<String> mountFlags,

        @Nullable String mountGroup,
        @Doc("A larger min grows the volume.") @Nullable Range capacity,
        @Nullable SourceJson source,
        @Nullable TopologyJson topology,

        @Doc("A folder under each worker's --secrets-dir.") @Nullable
        String secretsRef,

        @Doc("Sealed with the secret key. Omitted or masked as ***, they are kept.") @Nullable
        Map<String, String> secrets,

        @Doc("For you and your tools; no driver hears of them. Omitted or empty, they are kept.") @Nullable
        Map<String, String> labels) {

    public record Range(@Nullable Size min, @Nullable Size max) {
        Capacity toCapacity() {
            return new Capacity(min == null ? 0 : min.bytes(), max == null ? 0 : max.bytes());
        }
    }

    public VolumeRequest toRequest() {
        Texts.requireSmall(mountFlags, "mountFlags");
        Texts.requireSmall(topology, "topology");
        if (name != null && name.isBlank()) {
            throw new InvalidInputException("name is empty. Leave it out, and berth picks one.");
        }
        return new VolumeRequest(
                plugin,
                externalId == null ? null : new ExternalVolumeId(externalId),
                name == null ? null : Texts.word(name, "name"),
                Texts.map(context, "context"),
                Texts.map(parameters, "parameters"),
                Texts.map(mutableParameters, "mutableParameters"),
                capabilities == null
                        ? List.of()
                        : capabilities.stream()
                                .map(CapabilityJson::toCapability)
                                .toList(),
                Texts.word(fsType, "fsType"),
                mountFlags,
                Texts.word(mountGroup, "mountGroup"),
                capacity == null ? Capacity.ANY : capacity.toCapacity(),
                source == null ? null : source.toSource(),
                topology == null ? TopologyRequest.NONE : topology.toWish(),
                secretsRef == null ? null : Names.require(secretsRef, "secretsRef"),
                secrets == null ? null : Texts.secrets(secrets),
                Texts.map(labels, "labels"));
    }

    /** The default would print secrets. */
    @Override
    public String toString() {
        return "VolumeBody[plugin=" + plugin + "]";
    }
}
