package berth.files.kubernetes;

import static berth.files.kubernetes.SecretReference.ANY;
import static berth.files.kubernetes.SecretReference.PROVISIONER;
import static berth.model.text.InvalidInputException.quote;

import berth.files.syntax.Mapping;
import berth.files.syntax.SourceLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the parameters by which a StorageClass names a Secret for each kind of call. */
final class SecretParameters {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]{1,200})}");
    private static final Pattern ANNOTATION = Pattern.compile("pvc\\.annotations\\['(.+)']");

    /** The parameters that name a Secret and its namespace. */
    private record Keys(String operation, String name, String namespace) {
        static Keys current(String operation, String call) {
            String stem = "csi.storage.k8s.io/" + call + "secret-";
            return new Keys(operation, stem + "name", stem + "namespace");
        }

        static Keys deprecated(String operation, String call) {
            return new Keys(operation, "csi" + call + "SecretName", "csi" + call + "SecretNamespace");
        }
    }

    private static final Keys MODIFY = Keys.current(PROVISIONER, "controller-modify-");
    private static final List<Keys> BY_PRECEDENCE = List.of(
            Keys.current(PROVISIONER, "provisioner-"),
            Keys.deprecated(PROVISIONER, "Provisioner"),
            Keys.current(ANY, ""),
            Keys.current("nodeStage", "node-stage-"),
            Keys.deprecated("nodeStage", "NodeStage"),
            Keys.current("nodePublish", "node-publish-"),
            Keys.deprecated("nodePublish", "NodePublish"),
            Keys.current("controllerPublish", "controller-publish-"),
            Keys.deprecated("controllerPublish", "ControllerPublish"),
            Keys.current("controllerExpand", "controller-expand-"),
            Keys.current("nodeExpand", "node-expand-"),
            MODIFY);

    private SecretParameters() {}

    static List<String> keys() {
        return BY_PRECEDENCE.stream()
                .flatMap(keys -> Stream.of(keys.name(), keys.namespace()))
                .toList();
    }

    static List<SecretReference> forClaim(Mapping parameters, Manifest claim, String volumeId) {
        return read(
                parameters,
                (place, template) -> VARIABLE.matcher(template)
                        .replaceAll(variable -> Matcher.quoteReplacement(valueOf(variable.group(1), claim, volumeId)
                                .orElseThrow(() -> place.error(claim + " has no value for the placeholder "
                                        + quote(variable.group()) + ". Write the Secret's name and namespace out.")))));
    }

    /** Empty if the Secrets depend on the claim. */
    static Optional<List<SecretReference>> forEveryClaim(Mapping parameters) {
        boolean varies =
                keys().stream().flatMap(key -> parameters.text(key).stream()).anyMatch(VARIABLE.asPredicate());
        return varies ? Optional.empty() : Optional.of(read(parameters, (place, text) -> text));
    }

    private static List<SecretReference> read(Mapping parameters, BiFunction<SourceLine, String, String> resolve) {
        List<SecretReference> found = new ArrayList<>();
        for (Keys keys : BY_PRECEDENCE) {
            SourceLine place = parameters.placeOf(keys.name());
            // berth creates and modifies with one secret, and the one to modify with must not displace the other.
            boolean createsWithDefault =
                    !found.isEmpty() && found.get(0).operation().equals(ANY);
            parameters
                    .text(keys.name())
                    .ifPresent(name -> found.add(new SecretReference(
                            place,
                            keys.equals(MODIFY) && createsWithDefault ? ANY : keys.operation(),
                            resolve.apply(place, name),
                            parameters.text(keys.namespace()).map(namespace -> resolve.apply(place, namespace)))));
        }
        return found;
    }

    private static Optional<String> valueOf(String variable, Manifest claim, String volumeId) {
        Matcher annotation = ANNOTATION.matcher(variable);
        return switch (variable) {
            case "pv.name" -> Optional.of(volumeId);
            case "pvc.name" -> Optional.of(claim.name());
            case "pvc.namespace" -> Optional.of(claim.namespaceOrDefault());
            default -> annotation.matches() ? claim.annotation(annotation.group(1)) : Optional.empty();
        };
    }
}
