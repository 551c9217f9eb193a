package berth.files;

import berth.model.text.Names;
import berth.model.text.Sizes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** berth's own form: the body of a PUT with its {@code id}, or what a GET answered. */
final class BerthVolumes {
    private static final List<String> KEYS = List.of(
            "id",
            "plugin",
            "externalId",
            "name",
            "context",
            "parameters",
            "mutableParameters",
            "capabilities",
            "fsType",
            "mountFlags",
            "mountGroup",
            "capacity",
            "source",
            "topology",
            "secretsRef",
            "secrets",
            "labels");
    private static final List<String> READ_ONLY = List.of(
            "state",
            "capacityBytes",
            "accessibleTopology",
            "attachments",
            "traceUrl",
            "warnings",
            "reason",
            "waitingFor",
            "lastError",
            "step",
            "attempts",
            "nextRetryAt");
    private static final List<String> SOURCES = List.of("snapshot", "volume", "externalSnapshot", "externalVolume");

    private BerthVolumes() {}

    static Volume read(Node document, @Nullable String plugin) {
        Fields volume = Fields.of(document, "the volume").allowOnly(KEYS, READ_ONLY);
        Draft draft = new Draft(volume, "id");
        draft.plugin(plugin, volume, "plugin");
        for (String key : List.of("externalId", "name", "fsType", "mountGroup")) {
            draft.text(key, volume.text(key));
        }
        draft.mountFlags(volume.texts("mountFlags"));
        for (String key : List.of("context", "parameters", "mutableParameters", "secrets", "labels")) {
            draft.map(key, volume.map(key));
        }
        draft.text("secretsRef", volume.parsed("secretsRef", Names::require));
        for (Fields capability : volume.blocks("capabilities")) {
            capability.allowOnly("accessMode", "accessType");
            draft.capability(
                    capability.parsed("accessMode", Choices.ACCESS_MODES::parse),
                    capability.parsed("accessType", Choices.ACCESS_TYPES::parse));
        }
        Fields capacity = volume.block("capacity").allowOnly("min", "max");
        draft.capacity(capacity.place(), capacity.parsed("min", Sizes::parse), capacity.parsed("max", Sizes::parse));
        Fields source = volume.block("source").allowOnly(SOURCES, List.of());
        for (String kind : SOURCES) {
            draft.source(
                    source.placeOf(kind),
                    kind,
                    kind.startsWith("external") ? source.text(kind) : source.parsed(kind, Names::require));
        }
        Fields topology = volume.block("topology").allowOnly("required", "preferred");
        for (String kind : List.of("required", "preferred")) {
            draft.topology(
                    kind, topology.blocks(kind).stream().map(Fields::entries).toList());
        }
        return draft.finish();
    }
}
