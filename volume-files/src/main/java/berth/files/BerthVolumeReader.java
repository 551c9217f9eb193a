package berth.files;

import berth.files.definition.DefinitionBuilder;
import berth.files.definition.Vocabulary;
import berth.files.definition.VolumeDefinition;
import berth.files.syntax.Mapping;
import berth.files.syntax.SyntaxNode;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import berth.model.text.Sizes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** berth's own form: the body of a PUT with its {@code id}, or what a GET answered. */
final class BerthVolumeReader {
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
            "labels",
            "protected");
    private static final List<String> READ_ONLY = List.of(
            "uid",
            "condition",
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

    private BerthVolumeReader() {}

    static VolumeDefinition read(SyntaxNode document, @Nullable String plugin) {
        Mapping volume = Mapping.of(document, "the volume").allowOnly(KEYS, READ_ONLY);
        DefinitionBuilder builder = new DefinitionBuilder(volume, "id");
        builder.plugin(plugin, volume, "plugin");
        builder.body()
                .externalId(volume.text("externalId").orElse(null))
                .name(volume.text("name").orElse(null))
                .fsType(volume.text("fsType").orElse(null))
                .mountGroup(volume.text("mountGroup").orElse(null))
                .mountFlags(volume.texts("mountFlags"))
                .context(volume.map("context"))
                .parameters(volume.map("parameters"))
                .mutableParameters(volume.map("mutableParameters"))
                .secrets(volume.map("secrets"))
                .labels(volume.map("labels"))
                .isProtected(volume.parsed("protected", BerthVolumeReader::trueOrFalse)
                        .orElse(null))
                .secretsRef(volume.parsed("secretsRef", Names::require).orElse(null));
        for (Mapping capability : volume.blocks("capabilities")) {
            capability.allowOnly("accessMode", "accessType");
            builder.capability(
                    capability.parsed("accessMode", Vocabulary.ACCESS_MODES::parse),
                    capability.parsed("accessType", Vocabulary.ACCESS_TYPES::parse));
        }
        Mapping capacity = volume.block("capacity").allowOnly("min", "max");
        builder.capacity(capacity.place(), capacity.parsed("min", Sizes::parse), capacity.parsed("max", Sizes::parse));
        readSource(volume.block("source"), builder);
        Mapping topology = volume.block("topology").allowOnly("required", "preferred");
        builder.requiredTopology(
                topology.blocks("required").stream().map(Mapping::entries).toList());
        builder.preferredTopology(
                topology.blocks("preferred").stream().map(Mapping::entries).toList());
        return builder.build();
    }

    private static boolean trueOrFalse(String text, String key) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new InvalidInputException(
                    key + " is " + InvalidInputException.quote(text) + ". Write true or false.");
        }
        return Boolean.parseBoolean(text);
    }

    private static void readSource(Mapping source, DefinitionBuilder builder) {
        source.allowOnly("snapshot", "volume", "externalSnapshot", "externalVolume");
        builder.source(
                source.placeOf("snapshot"), VolumeBodyBuilder::fromSnapshot, source.parsed("snapshot", Names::require));
        builder.source(
                source.placeOf("volume"), VolumeBodyBuilder::fromVolume, source.parsed("volume", Names::require));
        builder.source(
                source.placeOf("externalSnapshot"),
                VolumeBodyBuilder::fromExternalSnapshot,
                source.text("externalSnapshot"));
        builder.source(
                source.placeOf("externalVolume"), VolumeBodyBuilder::fromExternalVolume, source.text("externalVolume"));
    }
}
