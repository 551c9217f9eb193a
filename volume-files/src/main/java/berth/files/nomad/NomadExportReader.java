package berth.files.nomad;

import berth.files.definition.DefinitionBuilder;
import berth.files.definition.Namespaces;
import berth.files.definition.Vocabulary;
import berth.files.definition.VolumeDefinition;
import berth.files.syntax.Mapping;
import berth.files.syntax.SyntaxNode;
import berth.files.syntax.WarningLog;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.Sizes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a volume as Nomad's HTTP API has it, which is what {@code nomad volume status -json ID} prints. */
public final class NomadExportReader {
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
    private final Namespaces namespaces;
    private final WarningLog warnings;

    public NomadExportReader(@Nullable String plugin, Namespaces namespaces, WarningLog warnings) {
        this.plugin = plugin;
        this.namespaces = namespaces;
        this.warnings = warnings;
    }

    public static boolean recognises(Mapping document) {
        return !document.has("plugin")
                && !document.has("type")
                && (document.has("PluginID") || document.has("RequestedCapabilities"));
    }

    public VolumeDefinition read(SyntaxNode document) {
        Mapping volume = Mapping.of(document, "the Nomad volume");
        if (volume.has("CurrentReaders") || volume.has("CurrentWriters")) {
            throw volume.place()
                    .error("This is Nomad's list of volumes, which leaves out their contexts and capabilities. Export"
                            + " each with `nomad volume status -json ID`.");
        }
        volume.allowOnly(KEYS, STATUS);
        DefinitionBuilder builder = new DefinitionBuilder(volume, "ID");
        builder.plugin(plugin, volume, "PluginID");
        Optional<String> externalId = externalId(volume);
        builder.body().externalId(externalId.orElse(null));
        if (externalId.isEmpty()) {
            readCreationSettings(volume, builder);
        }
        builder.capacity(
                volume.placeOf("RequestedCapacityMin"),
                volume.parsed("RequestedCapacityMin", Sizes::parse),
                volume.parsed("RequestedCapacityMax", Sizes::parse));
        List<Mapping> requested = volume.blocks("RequestedCapabilities");
        requested.forEach(capability -> capability.allowOnly("AccessMode", "AttachmentMode"));
        for (Mapping capability : requested.isEmpty() ? List.of(volume) : requested) {
            builder.capability(
                    capability.parsed("AccessMode", Vocabulary.NOMAD_ACCESS_MODES::parse),
                    capability.parsed("AttachmentMode", Vocabulary.NOMAD_ATTACHMENT_MODES::parse));
        }
        readMountOptions(volume.block("MountOptions").allowOnly("FSType", "MountFlags"), builder);
        builder.body().context(volume.map("Context"));
        builder.body().parameters(volume.map("Parameters"));
        builder.body().secrets(volume.map("Secrets"));
        readTopology(volume, builder);
        builder.namespace(volume, externalId.isPresent(), namespaces, warnings);
        return builder.build();
    }

    /** For a volume that it has and that has no external ID, Nomad gives the driver the volume's own. */
    private static Optional<String> externalId(Mapping volume) {
        return volume.text("ExternalID")
                .or(() -> volume.parsed("CreateIndex", Sizes::parse)
                        .filter(index -> index > 0)
                        .flatMap(index -> volume.text("ID")));
    }

    private static void readCreationSettings(Mapping volume, DefinitionBuilder builder) {
        builder.body().name(volume.text("Name").orElse(null));
        builder.source(
                volume.placeOf("SnapshotID"), VolumeBodyBuilder::fromExternalSnapshot, volume.text("SnapshotID"));
        builder.source(volume.placeOf("CloneID"), VolumeBodyBuilder::fromExternalVolume, volume.text("CloneID"));
    }

    private void readMountOptions(Mapping mount, DefinitionBuilder builder) {
        builder.body().fsType(mount.text("FSType").orElse(null));
        if (mount.texts("MountFlags").contains(REDACTED)) {
            warnings.add(
                    mount.placeOf("MountFlags"),
                    "Nomad hides mount flags when it exports a volume, so they are left out. Write them in here.");
        } else {
            builder.body().mountFlags(mount.texts("MountFlags"));
        }
    }

    /** The topology that the volume has wins over the one that was requested for it. */
    private static void readTopology(Mapping volume, DefinitionBuilder builder) {
        List<Map<String, String>> actual = segments(volume, "Topologies");
        Mapping requested = volume.block("RequestedTopologies").allowOnly("Required", "Preferred");
        builder.requiredTopology(actual.isEmpty() ? segments(requested, "Required") : actual);
        builder.preferredTopology(actual.isEmpty() ? segments(requested, "Preferred") : List.of());
    }

    private static List<Map<String, String>> segments(Mapping parent, String key) {
        return parent.blocks(key).stream()
                .map(topology -> topology.allowOnly("Segments").map("Segments"))
                .filter(segments -> !segments.isEmpty())
                .toList();
    }
}
