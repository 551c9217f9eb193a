package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.DefinitionBuilder;
import berth.files.syntax.Mapping;
import berth.files.syntax.Placeholders;
import berth.files.syntax.SourceLine;
import berth.files.syntax.WarningLog;
import berth.model.text.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Does with a StorageClass what Kubernetes' external provisioner does before it calls CreateVolume. */
final class StorageClassReader {
    private static final String RESERVED = "csi.storage.k8s.io/";
    private static final String FS_TYPE = RESERVED + "fstype";
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]{1,200})}");
    private static final Pattern ANNOTATION = Pattern.compile("pvc\\.annotations\\['(.+)']");

    /** The parameters that name a Secret and its namespace. */
    private record SecretKeys(String name, String namespace) {
        static SecretKeys current(String call) {
            return new SecretKeys(RESERVED + call + "secret-name", RESERVED + call + "secret-namespace");
        }

        static SecretKeys deprecated(String call) {
            return new SecretKeys("csi" + call + "SecretName", "csi" + call + "SecretNamespace");
        }
    }

    private static final List<SecretKeys> SECRETS_BY_PRECEDENCE = List.of(
            SecretKeys.current("provisioner-"),
            SecretKeys.deprecated("Provisioner"),
            SecretKeys.current(""),
            SecretKeys.current("node-stage-"),
            SecretKeys.deprecated("NodeStage"),
            SecretKeys.current("node-publish-"),
            SecretKeys.deprecated("NodePublish"),
            SecretKeys.current("controller-publish-"),
            SecretKeys.deprecated("ControllerPublish"),
            SecretKeys.current("controller-expand-"),
            SecretKeys.current("node-expand-"),
            SecretKeys.current("controller-modify-"));

    private final ManifestIndex manifests;
    private final WarningLog warnings;

    StorageClassReader(ManifestIndex manifests, WarningLog warnings) {
        this.manifests = manifests;
        this.warnings = warnings;
    }

    void apply(Manifest storageClass, Manifest claim, DefinitionBuilder builder) {
        Mapping settings = storageClass.fields();
        Mapping parameters = settings.block("parameters");
        builder.body()
                .fsType(parameters
                        .text(FS_TYPE)
                        .or(() -> parameters.text("fstype"))
                        .orElse(null));
        builder.body().mountFlags(settings.texts("mountOptions"));
        builder.body().parameters(forTheDriver(parameters, claim));
        builder.requiredTopology(TopologySelectors.ofAllowed(settings.blocks("allowedTopologies")));
        SecretMerger secrets = new SecretMerger(manifests, warnings);
        for (SecretKeys keys : SECRETS_BY_PRECEDENCE) {
            SourceLine place = parameters.placeOf(keys.name());
            parameters
                    .text(keys.name())
                    .ifPresent(name -> secrets.add(
                            place,
                            resolve(place, name, claim),
                            parameters.text(keys.namespace()).map(namespace -> resolve(place, namespace, claim))));
        }
        secrets.writeTo(builder);
        if (settings.is("reclaimPolicy", "Delete")) {
            warnings.add(settings.placeOf("reclaimPolicy"), PersistentVolumeReader.NO_RECLAIMING);
        }
        if (settings.is("volumeBindingMode", "WaitForFirstConsumer")) {
            warnings.add(
                    settings.placeOf("volumeBindingMode"),
                    "berth creates the volume now, not at its first use. Choose its place with allowedTopologies.");
        }
    }

    private static Map<String, String> forTheDriver(Mapping parameters, Manifest claim) {
        List<String> consumed = new ArrayList<>(List.of(FS_TYPE));
        SECRETS_BY_PRECEDENCE.forEach(keys -> consumed.addAll(List.of(keys.name(), keys.namespace())));
        Map<String, String> passed = new LinkedHashMap<>(parameters.entries());
        passed.keySet().removeIf(key -> consumed.stream().anyMatch(key::equalsIgnoreCase));
        for (String key : passed.keySet()) {
            if (key.startsWith(RESERVED)) {
                throw parameters
                        .placeOf(key)
                        .error("Unknown parameter " + quote(key) + ". " + Suggestions.hint(key, consumed));
            }
        }
        // Some drivers fill in variables themselves, from what the provisioner's --extra-create-metadata adds.
        if (passed.values().stream().anyMatch(Placeholders::hasClaimVariable)) {
            passed.put(RESERVED + "pvc/name", claim.name());
            passed.put(RESERVED + "pvc/namespace", claim.namespace().orElse("default"));
            passed.put(RESERVED + "pv/name", claim.name());
        }
        return passed;
    }

    private static String resolve(SourceLine place, String template, Manifest claim) {
        return VARIABLE.matcher(template)
                .replaceAll(variable -> Matcher.quoteReplacement(valueOf(variable.group(1), claim)
                        .orElseThrow(() -> place.error(claim + " has no value for the placeholder "
                                + quote(variable.group()) + ". Write the Secret's name and namespace out."))));
    }

    private static Optional<String> valueOf(String variable, Manifest claim) {
        Matcher annotation = ANNOTATION.matcher(variable);
        return switch (variable) {
            case "pvc.name", "pv.name" -> Optional.of(claim.name());
            case "pvc.namespace" -> Optional.of(claim.namespace().orElse("default"));
            default -> annotation.matches() ? claim.annotation(annotation.group(1)) : Optional.empty();
        };
    }
}
