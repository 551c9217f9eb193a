package berth.files;

import berth.files.definition.DefinitionBuilder;
import berth.files.definition.Vocabulary;
import berth.files.definition.VolumeDefinition;
import berth.files.syntax.Mapping;
import berth.files.syntax.SyntaxNode;
import berth.model.rest.volume.AutoGrowJson;
import berth.model.rest.volume.OwnershipJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import berth.model.text.Sizes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** berth's own form: the body of a PUT with its {@code id}, or what a GET answered. */
final class BerthVolumeReader {
    private static final List<String> KEYS = List.of(
            "id",
            "plugin",
            "class",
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
            "node",
            "ownership",
            "secretsRef",
            "secretsRefs",
            "secrets",
            "labels",
            "autoGrow",
            "protected");
    private static final List<String> READ_ONLY = List.of(
            "uid",
            "replaced",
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
    private static final List<String> OPERATIONS = List.of(
            "provisioner",
            "snapshotter",
            "controllerPublish",
            "controllerExpand",
            "nodeStage",
            "nodePublish",
            "nodeExpand");
    // The next one is -1 to chown, which then changes nothing.
    private static final long GREATEST_ID = 4_294_967_294L;

    private BerthVolumeReader() {}

    static VolumeDefinition read(SyntaxNode document, @Nullable String plugin) {
        Mapping volume = Mapping.of(document, "the volume").allowOnly(KEYS, READ_ONLY);
        DefinitionBuilder builder = new DefinitionBuilder(volume, "id");
        volume.parsed("class", Names::require).ifPresent(builder::className);
        if (plugin != null
                || volume.text("plugin").isPresent()
                || volume.text("class").isEmpty()) {
            builder.plugin(plugin, volume, "plugin");
        }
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
                .node(volume.parsed("node", Names::require).orElse(null))
                .ownership(ownership(volume.block("ownership")))
                .autoGrow(autoGrow(volume.block("autoGrow")))
                .secretsRef(volume.parsed("secretsRef", Names::require).orElse(null));
        Mapping folders = volume.block("secretsRefs").allowOnly(OPERATIONS, List.of());
        for (String operation : OPERATIONS) {
            folders.parsed(operation, Names::require)
                    .ifPresent(folder -> builder.body().secretsRefs(Map.of(operation, folder)));
        }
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

    private static @Nullable OwnershipJson ownership(Mapping fields) {
        fields.allowOnly("uid", "gid", "mode");
        OwnershipJson ownership = new OwnershipJson(
                fields.parsed("uid", BerthVolumeReader::numericId).orElse(null),
                fields.parsed("gid", BerthVolumeReader::numericId).orElse(null),
                fields.parsed("mode", BerthVolumeReader::mode).orElse(null));
        return ownership.equals(new OwnershipJson(null, null, null)) ? null : ownership;
    }

    private static @Nullable AutoGrowJson autoGrow(Mapping fields) {
        fields.allowOnly("whenUsed", "by", "max");
        AutoGrowJson policy = new AutoGrowJson(
                fields.text("whenUsed").orElse(null),
                fields.text("by").orElse(null),
                fields.parsed("max", Sizes::parse).orElse(null));
        return policy.equals(new AutoGrowJson(null, null, null)) ? null : policy;
    }

    private static long numericId(String text, String key) {
        if (!text.matches("\\d{1,10}") || Long.parseLong(text) > GREATEST_ID) {
            throw new InvalidInputException(key + " is " + InvalidInputException.quote(text)
                    + ". Write a number from 0 to " + GREATEST_ID + "; a name can mean another user on each host.");
        }
        return Long.parseLong(text);
    }

    /** Always octal, as chmod reads it, whatever YAML would make of the digits. */
    private static String mode(String text, String key) {
        if (!text.matches("(0o?)?[0-7]{3,4}")) {
            throw new InvalidInputException(
                    key + " is " + InvalidInputException.quote(text) + ". Write it in octal, such as 0770.");
        }
        return "%04o".formatted(Integer.parseInt(text.replace("o", ""), 8));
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
