package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.DefinitionBuilder;
import berth.files.kubernetes.Manifest.Kind;
import berth.files.syntax.Mapping;
import berth.files.syntax.SourceLine;
import berth.files.syntax.WarningLog;
import berth.model.text.Names;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Folds Kubernetes' secret for each kind of call into berth's one set for the volume. A Secret that is in the files
 * goes inline, and one that is not becomes {@code secretsRef}. Where two disagree, the first that was added wins.
 */
final class SecretMerger {
    private final ManifestIndex manifests;
    private final WarningLog warnings;
    private final Map<String, String> inline = new LinkedHashMap<>();
    private Optional<String> folder = Optional.empty();

    SecretMerger(ManifestIndex manifests, WarningLog warnings) {
        this.manifests = manifests;
        this.warnings = warnings;
    }

    void add(SourceLine place, String name, Optional<String> namespace) {
        Optional<Manifest> secret = manifests.find(Kind.SECRET, name, namespace);
        if (secret.isPresent()) {
            merge(place, secret.get());
        } else if (!Names.isValid(name)) {
            throw place.error("The secret's name, " + quote(name) + ", cannot name a folder. Add the Secret itself.");
        } else if (folder.isEmpty()) {
            folder = Optional.of(name);
            warnings.add(
                    place,
                    "Secret " + quote(name) + " is not in these files. Apply it with them, or put one file for each"
                            + " of its keys in the folder " + name + " under each worker's --secrets-dir.");
        } else if (!folder.get().equals(name)) {
            warnings.add(
                    place,
                    "A volume has one set of secrets for all calls, so Secret " + quote(name) + " is left out. What"
                            + " is in the folder " + folder.get() + " must serve in its place.");
        }
    }

    void writeTo(DefinitionBuilder builder) {
        builder.body().secretsRef(folder.orElse(null));
        builder.body().secrets(inline);
    }

    private void merge(SourceLine reference, Manifest secret) {
        Map<String, String> values = new LinkedHashMap<>();
        Mapping data = secret.fields().block("data");
        data.entries().forEach((key, value) -> values.put(key, decode(data.placeOf(key), key, value)));
        values.putAll(secret.fields().map("stringData"));
        values.forEach((key, value) -> {
            if (!inline.computeIfAbsent(key, absent -> value).equals(value)) {
                warnings.add(
                        reference,
                        "A volume has one set of secrets for all calls, so " + quote(key) + " of " + secret
                                + " is left out. The other Secret's value must serve in its place.");
            }
        });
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
