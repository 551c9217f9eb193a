package berth.files;

import berth.model.text.Sizes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A volume as Nomad's HTTP API has it, which is what {@code nomad volume status -json ID} prints. */
final class NomadExports {
    private static final String REDACTED = "[REDACTED]";
    private static final List<String> KEYS = List.of(
            "ID",
            "Name",
            "ExternalID",
            "Namespace",
            "PluginID",
            "RequestedTopologies",
            "Topologies",
            "AccessMode",
            "AttachmentMode",
            "MountOptions",
            "Secrets",
            "Parameters",
            "Context",
            "RequestedCapacityMin",
            "RequestedCapacityMax",
            "RequestedCapabilities",
            "CloneID",
            "SnapshotID");
    private static final List<String> STATUS = List.of(
            "Capacity",
            "ReadAllocs",
            "WriteAllocs",
            "Allocations",
            "ReadClaims",
            "WriteClaims",
            "PastClaims",
            "Schedulable",
            "Provider",
            "ProviderVersion",
            "ControllerRequired",
            "ControllersHealthy",
            "ControllersExpected",
            "NodesHealthy",
            "NodesExpected",
            "ResourceExhausted",
            "CreateIndex",
            "ModifyIndex",
            "CreateTime",
            "ModifyTime");

    private final @Nullable String plugin;
    private final Warnings warnings;

    NomadExports(@Nullable String plugin, Warnings warnings) {
        this.plugin = plugin;
        this.warnings = warnings;
    }

    static boolean recognises(Fields document) {
        return !document.has("plugin")
                && !document.has("type")
                && (document.has("PluginID") || document.has("RequestedCapabilities"));
    }

    Volume read(Node document) {
        Fields volume = Fields.of(document, "the Nomad volume");
        if (volume.has("CurrentReaders") || volume.has("CurrentWriters")) {
            throw volume.place()
                    .error("This is Nomad's list of volumes, which leaves out their contexts and capabilities. Export"
                            + " each with `nomad volume status -json ID`.");
        }
        volume.allowOnly(KEYS, STATUS);
        Draft draft = new Draft(volume, "ID");
        draft.plugin(plugin, volume, "PluginID");
        draft.text("externalId", volume.text("ExternalID"));
        if (!draft.has("externalId")) {
            readCreationSettings(volume, draft);
        }
        draft.capacity(
                volume.placeOf("RequestedCapacityMin"),
                volume.parsed("RequestedCapacityMin", Sizes::parse),
                volume.parsed("RequestedCapacityMax", Sizes::parse));
        List<Fields> requested = volume.blocks("RequestedCapabilities");
        requested.forEach(capability -> capability.allowOnly("AccessMode", "AttachmentMode"));
        for (Fields capability : requested.isEmpty() ? List.of(volume) : requested) {
            draft.capability(
                    capability.parsed("AccessMode", Choices.NOMAD_ACCESS_MODES::parse),
                    capability.parsed("AttachmentMode", Choices.NOMAD_ATTACHMENT_MODES::parse));
        }
        readMountOptions(volume.block("MountOptions").allowOnly("FSType", "MountFlags"), draft);
        draft.map("context", volume.map("Context"));
        draft.map("parameters", volume.map("Parameters"));
        draft.map("secrets", volume.map("Secrets"));
        readTopology(volume, draft);
        if (volume.text("Namespace").isPresent() && !volume.is("Namespace", "default")) {
            warnings.add(volume.placeOf("Namespace"), VolumeFiles.NO_NAMESPACES);
        }
        return draft.finish();
    }

    private static void readCreationSettings(Fields volume, Draft draft) {
        if (volume.parsed("CreateIndex", Sizes::parse).orElse(0L) > 0) {
            // Nomad already has this volume, and gives the driver its ID when it has no external one.
            draft.text("externalId", volume.text("ID"));
            return;
        }
        draft.text("name", volume.text("Name"));
        draft.source(volume.placeOf("SnapshotID"), "externalSnapshot", volume.text("SnapshotID"));
        draft.source(volume.placeOf("CloneID"), "externalVolume", volume.text("CloneID"));
    }

    private void readMountOptions(Fields mount, Draft draft) {
        draft.text("fsType", mount.text("FSType"));
        if (mount.texts("MountFlags").contains(REDACTED)) {
            warnings.add(
                    mount.placeOf("MountFlags"),
                    "Nomad hides mount flags when it exports a volume, so they are left out. Write them in here.");
        } else {
            draft.mountFlags(mount.texts("MountFlags"));
        }
    }

    /** Where the volume is counts for more than where it was asked to be. */
    private static void readTopology(Fields volume, Draft draft) {
        List<Map<String, String>> actual = segments(volume, "Topologies");
        Fields requested = volume.block("RequestedTopologies").allowOnly("Required", "Preferred");
        draft.topology("required", actual.isEmpty() ? segments(requested, "Required") : actual);
        draft.topology("preferred", actual.isEmpty() ? segments(requested, "Preferred") : List.of());
    }

    private static List<Map<String, String>> segments(Fields parent, String key) {
        return parent.blocks(key).stream()
                .map(topology -> topology.allowOnly("Segments").map("Segments"))
                .filter(segments -> !segments.isEmpty())
                .toList();
    }
}
