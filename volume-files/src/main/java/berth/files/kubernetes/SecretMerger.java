package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.DefinitionBuilder;
import berth.files.definition.Namespaces;
import berth.files.kubernetes.Manifest.Kind;
import berth.files.syntax.VolumeFileException;
import berth.files.syntax.WarningLog;
import berth.model.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns the Secrets that one volume or class refers to into berth's. Those in the files are merged into the one inline
 * set, where the first wins. Each other one is a folder on the workers: {@code secretsRef}, or one of {@code secretsRefs}.
 */
final class SecretMerger {
    private static final String USE_FOLDERS = "To keep them apart, leave the Secrets out of the files, and put each in"
            + " a folder under the workers' --secrets-dir.";

    private final ManifestIndex manifests;
    private final Namespaces namespaces;
    private final WarningLog warnings;
    private final Map<String, String> inline = new LinkedHashMap<>();
    private final Map<String, SecretReference> sourceOfKey = new HashMap<>();
    private final Map<String, String> folderOfOperation = new LinkedHashMap<>();
    private final List<SecretReference> inFolders = new ArrayList<>();

    SecretMerger(ManifestIndex manifests, Namespaces namespaces, WarningLog warnings) {
        this.manifests = manifests;
        this.namespaces = namespaces;
        this.warnings = warnings;
    }

    void add(SecretReference reference) {
        manifests
                .find(Kind.SECRET, reference.place(), reference.name(), reference.namespace())
                .ifPresentOrElse(secret -> merge(reference, secret), () -> addFolder(reference));
    }

    /** Whether a call gets no folder unless one is named for it. */
    boolean isByOperation() {
        return hasSeveralFolders() && !folderOfOperation.containsKey(SecretReference.ANY);
    }

    /** {@code driver} is Kubernetes' name for it. */
    void writeTo(DefinitionBuilder builder, Optional<String> driver) {
        if (isByOperation()) {
            driver.flatMap(manifests::snapshotterSecret).ifPresentOrElse(this::add, this::warnOfSnapshots);
        }
        checkInlineAgainstFolders();
        builder.body().secrets(inline);
        if (hasSeveralFolders()) {
            Map<String, String> overrides = new LinkedHashMap<>(folderOfOperation);
            builder.body().secretsRef(overrides.remove(SecretReference.ANY)).secretsRefs(overrides);
        } else {
            builder.body()
                    .secretsRef(folderOfOperation.values().stream().findFirst().orElse(null));
        }
    }

    private boolean hasSeveralFolders() {
        return Set.copyOf(folderOfOperation.values()).size() > 1;
    }

    private void addFolder(SecretReference reference) {
        String name = reference.name();
        if (!Names.isValid(name)) {
            throw reference
                    .place()
                    .error("The secret's name, " + quote(name) + ", cannot name a folder. Add the Secret itself.");
        }
        String folder = reference
                .namespace()
                .map(namespace -> namespaces.reserve(Namespaces.Subject.SECRET, reference.place(), name, namespace))
                .orElse(name);
        String chosen = folderOfOperation.computeIfAbsent(reference.operation(), operation -> folder);
        if (!chosen.equals(folder)) {
            warnings.add(
                    reference.place(),
                    "Secret " + quote(name) + " is left out: berth sends these calls what is in the folder " + chosen
                            + ".");
        } else if (inFolders.stream().noneMatch(other -> isSame(other, reference))) {
            inFolders.add(reference);
            warnings.add(
                    reference.place(),
                    "Secret " + quote(name) + " is not in these files. Apply it with them, or put one file for each"
                            + " of its keys in the folder " + folder + " under each worker's --secrets-dir.");
        }
    }

    private void merge(SecretReference reference, Manifest secret) {
        secret.secretValues().forEach((key, value) -> {
            SecretReference source = sourceOfKey.computeIfAbsent(key, absent -> reference);
            if (inline.computeIfAbsent(key, absent -> value).equals(value)) {
                return;
            }
            if (source.name().equals(reference.name())) {
                throw merged(reference, source);
            }
            warnings.add(
                    reference.place(),
                    "Secrets in the files become one set for all calls, so " + quote(key) + " of " + secret
                            + " is left out, and that of " + quote(source.name()) + " must serve. " + USE_FOLDERS);
        });
    }

    /** An inline value wins over a folder's, in every call. */
    private void checkInlineAgainstFolders() {
        for (SecretReference folder : inFolders) {
            for (SecretReference source : sourceOfKey.values()) {
                if (source.name().equals(folder.name())) {
                    throw merged(folder, source);
                }
                warnings.add(
                        folder.place(),
                        "Secret " + quote(source.name()) + " is in the files, so all calls get its values, over those"
                                + " of " + quote(folder.name()) + ". " + USE_FOLDERS);
            }
        }
    }

    private void warnOfSnapshots() {
        warnings.add(
                inFolders.get(0).place(),
                "Each kind of call gets its own Secret, and snapshots get none. If the driver needs one for them, add"
                        + " its VolumeSnapshotClass.");
    }

    private static boolean isSame(SecretReference one, SecretReference other) {
        return one.name().equals(other.name()) && one.namespace().equals(other.namespace());
    }

    private static VolumeFileException merged(SecretReference one, SecretReference other) {
        return one.place()
                .error("Secret " + quote(one.name()) + " of " + Manifest.describe(one.namespace()) + " and that of "
                        + Manifest.describe(other.namespace()) + ", named at " + other.place()
                        + ", would be merged into one. " + USE_FOLDERS + " Then pass --prefix-namespace secrets.");
    }
}
