package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.DefinitionBuilder;
import berth.files.definition.Namespaces;
import berth.files.definition.Vocabulary;
import berth.files.syntax.Mapping;
import berth.files.syntax.SourceLine;
import berth.files.syntax.SyntaxNode;
import berth.model.text.InvalidInputException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One Kubernetes object of a kind that bears on volumes. */
record Manifest(Kind kind, SyntaxNode document, Mapping fields, Mapping metadata) {
    private static final List<String> METADATA = List.of("name", "namespace", "labels", "annotations");
    private static final List<String> SERVER_METADATA = List.of(
            "uid",
            "resourceVersion",
            "generation",
            "generateName",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "finalizers",
            "ownerReferences",
            "managedFields",
            "selfLink",
            "clusterName");

    enum Kind {
        VOLUME("PersistentVolume", "spec status"),
        CLAIM("PersistentVolumeClaim", "spec status"),
        STORAGE_CLASS(
                "StorageClass",
                "provisioner parameters mountOptions allowedTopologies reclaimPolicy allowVolumeExpansion"
                        + " volumeBindingMode"),
        ATTRIBUTES_CLASS("VolumeAttributesClass", "driverName parameters"),
        SECRET("Secret", "data stringData type immutable"),
        SNAPSHOT("VolumeSnapshot", "spec status"),
        SNAPSHOT_CONTENT("VolumeSnapshotContent", "spec status");

        final String word;
        private final String keys;

        Kind(String word, String keys) {
            this.word = word;
            this.keys = keys;
        }
    }

    static Manifest of(Kind kind, SyntaxNode document) {
        List<String> keys = new ArrayList<>(List.of("apiVersion", "kind", "metadata"));
        keys.addAll(List.of(kind.keys.split(" ", -1)));
        Mapping fields = Mapping.of(document, "the " + kind.word).allowOnly(keys, List.of());
        Mapping metadata = fields.block("metadata").allowOnly(METADATA, SERVER_METADATA);
        if (kind == Kind.STORAGE_CLASS && metadata.text("name").isEmpty()) {
            throw metadata.missing("name");
        }
        return new Manifest(kind, document, fields, metadata);
    }

    String name() {
        return metadata.required("name");
    }

    Optional<String> namespace() {
        return metadata.text("namespace");
    }

    String namespaceOrDefault() {
        return namespace().orElse(Namespaces.DEFAULT);
    }

    static String describe(Optional<String> namespace) {
        return namespace.map(name -> "namespace " + quote(name)).orElse("no namespace");
    }

    SourceLine place() {
        return metadata.placeOf("name");
    }

    /** A manifest with no namespace gets kubectl's current one, so it matches any. */
    boolean mayBeIn(Optional<String> other) {
        return namespace().isEmpty() || other.isEmpty() || namespace().equals(other);
    }

    Optional<String> annotation(String key) {
        return metadata.block("annotations").text(key);
    }

    Mapping spec() {
        return fields.block("spec");
    }

    /** Of a volume or a claim: empty if it names none, and the empty string if it says that it has none. */
    Optional<String> className() {
        Optional<String> named =
                annotation("volume.beta.kubernetes.io/storage-class").or(() -> spec().text("storageClassName"));
        return named.isEmpty() && spec().has("storageClassName") ? Optional.of("") : named;
    }

    /** Of a volume or a claim, in berth's words. */
    List<String> accessModes() {
        try {
            return spec().texts("accessModes").stream()
                    .map(mode -> Vocabulary.KUBERNETES_ACCESS_MODES.parse(mode, "accessModes"))
                    .toList();
        } catch (InvalidInputException e) {
            throw spec().placeOf("accessModes").error(String.valueOf(e.getMessage()));
        }
    }

    /** Of a volume or a claim, in berth's words. */
    String accessType() {
        return spec().parsed("volumeMode", Vocabulary.KUBERNETES_VOLUME_MODES::parse)
                .orElse("mount");
    }

    /** What a volume has, or a claim asks for. */
    Optional<Long> bytes() {
        Mapping sizes = kind == Kind.VOLUME
                ? spec().block("capacity")
                : spec().block("resources").block("requests");
        return sizes.allowOnly("storage").parsed("storage", QuantityParser::parse);
    }

    /** Of a Secret, decoded. */
    Map<String, String> secretValues() {
        Map<String, String> values = new LinkedHashMap<>();
        Mapping data = fields.block("data");
        data.entries().forEach((key, value) -> values.put(key, decode(data.placeOf(key), key, value)));
        values.putAll(fields.map("stringData"));
        return values;
    }

    /** Of a StorageClass or a VolumeAttributesClass: all that reaches a volume. */
    List<Object> classSettings() {
        return List.of(
                fields.text("provisioner"),
                fields.map("parameters"),
                fields.texts("mountOptions"),
                TopologySelectors.ofAllowed(fields.blocks("allowedTopologies")));
    }

    /** A builder with what volumes and claims have in common. */
    DefinitionBuilder newBuilder() {
        DefinitionBuilder builder = new DefinitionBuilder(metadata, "name");
        if (accessModes().isEmpty()) {
            throw spec().missing("accessModes");
        }
        accessModes().forEach(mode -> builder.capability(Optional.of(mode), Optional.of(accessType())));
        return builder;
    }

    @Override
    public String toString() {
        return kind.word + " " + quote(name());
    }

    private static String decode(SourceLine place, String key, String base64) {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64.replaceAll("\\s", ""));
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw place.error(quote(key) + " under data is not text in base64. Put plain text under stringData.");
        }
    }
}
