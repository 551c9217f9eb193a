package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.ClassDefinition;
import berth.files.definition.DefinitionBuilder;
import berth.files.definition.Namespaces;
import berth.files.syntax.Mapping;
import berth.files.syntax.Placeholders;
import berth.files.syntax.WarningLog;
import berth.model.text.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Does with a StorageClass what Kubernetes' external provisioner does before it calls CreateVolume. */
final class StorageClassReader {
    private static final String RESERVED = "csi.storage.k8s.io/";
    private static final String FS_TYPE = RESERVED + "fstype";
    private static final String ONLY_FOR_CLAIMS =
            " on the claim, so it is left out of the class. The claims in these files still get it.";

    private final ManifestIndex manifests;
    private final @Nullable String plugin;
    private final Namespaces namespaces;
    private final WarningLog warnings;

    StorageClassReader(ManifestIndex manifests, @Nullable String plugin, Namespaces namespaces, WarningLog warnings) {
        this.manifests = manifests;
        this.plugin = plugin;
        this.namespaces = namespaces;
        this.warnings = warnings;
    }

    static boolean createsNothing(Manifest storageClass) {
        return storageClass.fields().is("provisioner", "kubernetes.io/no-provisioner");
    }

    /** Fills in the volume of a claim. */
    void apply(Manifest storageClass, Manifest claim, DefinitionBuilder builder) {
        Mapping parameters = storageClass.fields().block("parameters");
        Map<String, String> passed = forTheDriver(parameters);
        // Some drivers fill in variables themselves, from what the provisioner's --extra-create-metadata adds.
        if (passed.values().stream().anyMatch(Placeholders::hasClaimVariable)) {
            passed.put(RESERVED + "pvc/name", claim.name());
            passed.put(RESERVED + "pvc/namespace", claim.namespaceOrDefault());
            // Drivers name folders after this. The ID is unique, and unlike a UUID the same at each apply.
            passed.put(RESERVED + "pv/name", builder.id());
        }
        fill(storageClass, passed, SecretParameters.forClaim(parameters, claim, builder.id()), builder);
    }

    /** A class with what all its claims share. Empty, with a warning, if no CSI driver serves it. */
    Optional<ClassDefinition> read(Manifest storageClass) {
        Mapping settings = storageClass.fields();
        // The names of Kubernetes' own provisioners have a slash, which CSI forbids.
        Optional<String> builtIn = settings.text("provisioner").filter(name -> name.contains("/"));
        if (createsNothing(storageClass) || (plugin == null && builtIn.isPresent())) {
            warnings.add(
                    settings.placeOf("provisioner"),
                    storageClass + " is left out: " + quote(settings.required("provisioner")) + " is no CSI driver.");
            return Optional.empty();
        }
        Mapping parameters = settings.block("parameters");
        Map<String, String> shared = forTheDriver(parameters);
        for (String key : List.copyOf(shared.keySet())) {
            // Left unfilled, such a variable would put all the class's volumes in one folder.
            if (Placeholders.hasClaimVariable(shared.getOrDefault(key, ""))) {
                shared.remove(key);
                warnings.add(parameters.placeOf(key), quote(key) + " depends" + ONLY_FOR_CLAIMS);
            }
        }
        Optional<List<SecretReference>> secrets = SecretParameters.forEveryClaim(parameters);
        if (secrets.isEmpty()) {
            warnings.add(parameters.place(), "The choice of Secrets depends" + ONLY_FOR_CLAIMS);
        }
        DefinitionBuilder builder = new DefinitionBuilder(storageClass.metadata(), "name");
        fill(storageClass, shared, secrets.orElse(List.of()), builder);
        return Optional.of(builder.buildClass());
    }

    private void fill(
            Manifest storageClass,
            Map<String, String> forDriver,
            List<SecretReference> references,
            DefinitionBuilder builder) {
        Mapping settings = storageClass.fields();
        Mapping parameters = settings.block("parameters");
        builder.plugin(plugin, settings, "provisioner");
        builder.body()
                .fsType(parameters
                        .text(FS_TYPE)
                        .or(() -> parameters.text("fstype"))
                        .orElse(null));
        builder.body().mountFlags(settings.texts("mountOptions"));
        builder.body().parameters(forDriver);
        builder.requiredTopology(TopologySelectors.ofAllowed(settings.blocks("allowedTopologies")));
        SecretMerger secrets = new SecretMerger(manifests, namespaces, warnings);
        references.forEach(secrets::add);
        secrets.writeTo(builder, settings.text("provisioner"));
        if (settings.is("reclaimPolicy", "Delete")) {
            warnings.add(settings.placeOf("reclaimPolicy"), PersistentVolumeReader.NO_RECLAIMING);
        }
        if (settings.is("volumeBindingMode", "WaitForFirstConsumer")) {
            warnings.add(
                    settings.placeOf("volumeBindingMode"),
                    "berth creates the volume now, not at its first use. Choose its place with allowedTopologies.");
        }
    }

    private static Map<String, String> forTheDriver(Mapping parameters) {
        List<String> consumed = new ArrayList<>(List.of(FS_TYPE));
        consumed.addAll(SecretParameters.keys());
        Map<String, String> passed = new LinkedHashMap<>(parameters.entries());
        passed.keySet().removeIf(key -> consumed.stream().anyMatch(key::equalsIgnoreCase));
        for (String key : passed.keySet()) {
            if (key.startsWith(RESERVED)) {
                throw parameters
                        .placeOf(key)
                        .error("Unknown parameter " + quote(key) + ". " + Suggestions.hint(key, consumed));
            }
        }
        return passed;
    }
}
