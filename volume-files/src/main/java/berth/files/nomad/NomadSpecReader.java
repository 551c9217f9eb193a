package berth.files.nomad;

import static berth.model.text.InvalidInputException.quote;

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
import org.jspecify.annotations.Nullable;

/** Reads what {@code nomad volume create} and {@code nomad volume register} read, in HCL or JSON. */
public final class NomadSpecReader {
    private static final List<String> IDENTIFYING_KEYS = List.of(
            "type",
            "plugin_id",
            "external_id",
            "capability",
            "access_mode",
            "attachment_mode",
            "capacity_min",
            "capacity_max",
            "mount_options",
            "topology_request",
            "snapshot_id",
            "clone_id",
            "job",
            "resource");
    private static final List<String> KEYS = List.of(
            "id",
            "name",
            "type",
            "namespace",
            "plugin_id",
            "external_id",
            "snapshot_id",
            "clone_id",
            "capacity_min",
            "capacity_max",
            "capability",
            "access_mode",
            "attachment_mode",
            "mount_options",
            "topology_request",
            "secrets",
            "parameters",
            "context");
    /** Nomad ignores these too; they come from examples for its Terraform provider. */
    private static final List<String> WITHOUT_EFFECT = List.of("deregister_on_destroy");

    private final @Nullable String plugin;
    private final Namespaces namespaces;
    private final WarningLog warnings;

    public NomadSpecReader(@Nullable String plugin, Namespaces namespaces, WarningLog warnings) {
        this.plugin = plugin;
        this.namespaces = namespaces;
        this.warnings = warnings;
    }

    public static boolean recognises(Mapping document) {
        return !document.has("plugin") && IDENTIFYING_KEYS.stream().anyMatch(document::has);
    }

    public VolumeDefinition read(SyntaxNode document) {
        Mapping spec = Mapping.of(document, "the Nomad volume");
        refuseAllButCsiVolumes(spec);
        spec.allowOnly(KEYS, WITHOUT_EFFECT);
        DefinitionBuilder builder = new DefinitionBuilder(spec, "id");
        builder.plugin(plugin, spec, "plugin_id");
        builder.body().externalId(spec.text("external_id").orElse(null));
        if (spec.text("external_id").isPresent()) {
            warnOfCreationSettings(spec);
        } else {
            readCreationSettings(spec, builder);
        }
        builder.capacity(
                spec.placeOf("capacity_min"),
                spec.parsed("capacity_min", Sizes::parse),
                spec.parsed("capacity_max", Sizes::parse));
        readCapabilities(spec, builder);
        Mapping mount = spec.block("mount_options").allowOnly("fs_type", "mount_flags");
        builder.body().fsType(mount.text("fs_type").orElse(null));
        builder.body().mountFlags(mount.texts("mount_flags"));
        builder.body()
                .context(spec.map("context"))
                .parameters(spec.map("parameters"))
                .secrets(spec.map("secrets"));
        Mapping request = spec.block("topology_request").allowOnly("required", "preferred");
        builder.requiredTopology(segments(request, "required"));
        builder.preferredTopology(segments(request, "preferred"));
        builder.namespace(spec, spec.text("external_id").isPresent(), namespaces, warnings);
        warnOfIgnoredKeys(spec);
        return builder.build();
    }

    private static void refuseAllButCsiVolumes(Mapping spec) {
        if (spec.has("job")) {
            throw spec.placeOf("job").error("This is a Nomad job. Apply the specification of its volume instead.");
        }
        if (spec.has("resource")) {
            throw spec.placeOf("resource")
                    .error("This is Terraform. Apply the output of `nomad volume status -json ID` instead.");
        }
        if (spec.text("type").isPresent() && !spec.is("type", "csi")) {
            throw spec.placeOf("type")
                    .error("type is " + quote(spec.required("type")) + ", and berth manages \"csi\" volumes only. For a"
                            + " folder on a host, create a volume with the plugin `local`.");
        }
    }

    private void readCreationSettings(Mapping spec, DefinitionBuilder builder) {
        // Drivers create by name, so the same name finds the volume that Nomad made.
        builder.body().name(spec.text("name").orElse(null));
        builder.source(spec.placeOf("snapshot_id"), VolumeBodyBuilder::fromExternalSnapshot, spec.text("snapshot_id"));
        builder.source(spec.placeOf("clone_id"), VolumeBodyBuilder::fromExternalVolume, spec.text("clone_id"));
        if (!spec.map("context").isEmpty()) {
            warnings.add(
                    spec.placeOf("context"),
                    "With no external_id the volume is created, and the driver supplies its context. If you gave this"
                            + " file to `nomad volume register`, add external_id with the same value as id.");
        }
    }

    private void warnOfCreationSettings(Mapping spec) {
        for (String key : List.of("name", "snapshot_id", "clone_id")) {
            boolean repeatsId = key.equals("name") && spec.is(key, spec.required("id"));
            if (spec.text(key).isPresent() && !repeatsId) {
                warnings.add(spec.placeOf(key), key + " is left out: with external_id, nothing is created.");
            }
        }
    }

    private void readCapabilities(Mapping spec, DefinitionBuilder builder) {
        List<Mapping> blocks = spec.blocks("capability");
        blocks.forEach(block -> block.allowOnly("access_mode", "attachment_mode"));
        if (!blocks.isEmpty() && (spec.has("access_mode") || spec.has("attachment_mode"))) {
            warnings.add(
                    spec.placeOf(spec.has("access_mode") ? "access_mode" : "attachment_mode"),
                    "As in Nomad, the capability blocks count, and the modes outside them do not.");
        }
        // Before Nomad 1.1 the one capability stood at the top level.
        for (Mapping capability : blocks.isEmpty() ? List.of(spec) : blocks) {
            builder.capability(
                    capability.parsed("access_mode", Vocabulary.NOMAD_ACCESS_MODES::parse),
                    capability.parsed("attachment_mode", Vocabulary.NOMAD_ATTACHMENT_MODES::parse));
        }
    }

    private static List<Map<String, String>> segments(Mapping request, String kind) {
        return request.blocks(kind).stream()
                .flatMap(list -> list.allowOnly("topology").blocks("topology").stream())
                .flatMap(topology -> topology.allowOnly("segments").blocks("segments").stream())
                .map(Mapping::entries)
                .toList();
    }

    private void warnOfIgnoredKeys(Mapping spec) {
        for (String key : WITHOUT_EFFECT) {
            if (spec.has(key)) {
                warnings.add(spec.placeOf(key), key + " has no equivalent, and is left out.");
            }
        }
    }
}
