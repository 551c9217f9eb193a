package berth.files;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.Sizes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code nomad volume create} and {@code nomad volume register} read, in HCL or JSON. */
final class NomadSpecs {
    private static final List<String> TELLING_KEYS = List.of(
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
    /** Nomad passes over these too; they come from examples for its Terraform provider. */
    private static final List<String> WITHOUT_EFFECT = List.of("deregister_on_destroy");

    private final @Nullable String plugin;
    private final Warnings warnings;

    NomadSpecs(@Nullable String plugin, Warnings warnings) {
        this.plugin = plugin;
        this.warnings = warnings;
    }

    static boolean recognises(Fields document) {
        return !document.has("plugin") && TELLING_KEYS.stream().anyMatch(document::has);
    }

    Volume read(Node document) {
        Fields spec = Fields.of(document, "the Nomad volume");
        refuseOtherThings(spec);
        spec.allowOnly(KEYS, WITHOUT_EFFECT);
        Draft draft = new Draft(spec, "id");
        draft.plugin(plugin, spec, "plugin_id");
        draft.text("externalId", spec.text("external_id"));
        if (draft.has("externalId")) {
            warnOfCreationSettings(spec);
        } else {
            readCreationSettings(spec, draft);
        }
        draft.capacity(
                spec.placeOf("capacity_min"),
                spec.parsed("capacity_min", Sizes::parse),
                spec.parsed("capacity_max", Sizes::parse));
        readCapabilities(spec, draft);
        Fields mount = spec.block("mount_options").allowOnly("fs_type", "mount_flags");
        draft.text("fsType", mount.text("fs_type"));
        draft.mountFlags(mount.texts("mount_flags"));
        for (String key : List.of("context", "parameters", "secrets")) {
            draft.map(key, spec.map(key));
        }
        Fields request = spec.block("topology_request").allowOnly("required", "preferred");
        draft.topology("required", segments(request, "required"));
        draft.topology("preferred", segments(request, "preferred"));
        warnOfTheRest(spec);
        return draft.finish();
    }

    private static void refuseOtherThings(Fields spec) {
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

    private void readCreationSettings(Fields spec, Draft draft) {
        // Drivers create by name, so the same name finds the volume that Nomad made.
        draft.text("name", spec.text("name"));
        draft.source(spec.placeOf("snapshot_id"), "externalSnapshot", spec.text("snapshot_id"));
        draft.source(spec.placeOf("clone_id"), "externalVolume", spec.text("clone_id"));
        if (!spec.map("context").isEmpty()) {
            warnings.add(
                    spec.placeOf("context"),
                    "With no external_id the volume is created, and the driver supplies its context. If you gave this"
                            + " file to `nomad volume register`, add external_id with the same value as id.");
        }
    }

    private void warnOfCreationSettings(Fields spec) {
        for (String key : List.of("name", "snapshot_id", "clone_id")) {
            boolean repeatsId = key.equals("name") && spec.is(key, spec.required("id"));
            if (spec.text(key).isPresent() && !repeatsId) {
                warnings.add(spec.placeOf(key), key + " is left out: with external_id, nothing is created.");
            }
        }
    }

    private void readCapabilities(Fields spec, Draft draft) {
        List<Fields> blocks = spec.blocks("capability");
        blocks.forEach(block -> block.allowOnly("access_mode", "attachment_mode"));
        if (!blocks.isEmpty() && (spec.has("access_mode") || spec.has("attachment_mode"))) {
            warnings.add(
                    spec.placeOf(spec.has("access_mode") ? "access_mode" : "attachment_mode"),
                    "As in Nomad, the capability blocks count, and the modes outside them do not.");
        }
        // Before Nomad 1.1 the one capability stood at the top level.
        for (Fields capability : blocks.isEmpty() ? List.of(spec) : blocks) {
            draft.capability(
                    capability.parsed("access_mode", Choices.NOMAD_ACCESS_MODES::parse),
                    capability.parsed("attachment_mode", Choices.NOMAD_ATTACHMENT_MODES::parse));
        }
    }

    private static List<Map<String, String>> segments(Fields request, String kind) {
        return request.blocks(kind).stream()
                .flatMap(list -> list.allowOnly("topology").blocks("topology").stream())
                .flatMap(topology -> topology.allowOnly("segments").blocks("segments").stream())
                .map(Fields::entries)
                .toList();
    }

    private void warnOfTheRest(Fields spec) {
        if (spec.has("namespace") && !spec.texts("namespace").equals(List.of("default"))) {
            warnings.add(spec.placeOf("namespace"), VolumeFiles.NO_NAMESPACES);
        }
        for (String key : WITHOUT_EFFECT) {
            if (spec.has(key)) {
                warnings.add(spec.placeOf(key), key + " has no equivalent, and is left out.");
            }
        }
    }
}
