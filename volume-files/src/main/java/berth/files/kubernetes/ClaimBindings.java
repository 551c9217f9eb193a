package berth.files.kubernetes;

import berth.files.definition.Vocabulary;
import berth.files.kubernetes.Manifest.Kind;
import berth.files.syntax.Mapping;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Pairs claims with the volumes in the same files as Kubernetes would, so that no pair becomes two volumes. */
final class ClaimBindings {
    private final Map<String, Manifest> volumeOfClaim = new HashMap<>();
    private final Set<Manifest> taken = Collections.newSetFromMap(new IdentityHashMap<>());

    ClaimBindings(ManifestIndex manifests) {
        List<Manifest> claims = manifests.all(Kind.CLAIM);
        for (Manifest claim : claims) {
            claim.spec()
                    .text("volumeName")
                    .flatMap(name -> manifests.find(Kind.VOLUME, name))
                    .ifPresent(volume -> bind(claim, volume));
        }
        List<Manifest> volumes = manifests.all(Kind.VOLUME);
        for (Manifest volume : volumes) {
            Mapping reference = volume.spec().block("claimRef");
            reference.text("name").ifPresent(name -> {
                taken.add(volume);
                manifests
                        .find(Kind.CLAIM, reference.place(), name, reference.text("namespace"))
                        .ifPresent(claim -> bind(claim, volume));
            });
        }
        for (Manifest claim : claims) {
            if (!volumeOfClaim.containsKey(identity(claim))
                    && claim.spec().text("volumeName").isEmpty()) {
                volumes.stream()
                        .filter(volume -> !taken.contains(volume) && fits(volume, claim))
                        .min(Comparator.comparingLong(volume -> volume.bytes().orElse(0L)))
                        .ifPresent(volume -> bind(claim, volume));
            }
        }
    }

    Optional<Manifest> volumeOf(Manifest claim) {
        return Optional.ofNullable(volumeOfClaim.get(identity(claim)));
    }

    private void bind(Manifest claim, Manifest volume) {
        volumeOfClaim.putIfAbsent(identity(claim), volume);
        taken.add(volume);
    }

    /** A claim that is in two files is one claim. */
    private static String identity(Manifest claim) {
        return claim.namespaceOrDefault() + "/"
                + claim.metadata().text("name").orElse(claim.place().toString());
    }

    private static boolean fits(Manifest volume, Manifest claim) {
        return volume.className().orElse("").equals(claim.className().orElse(""))
                && volume.accessType().equals(claim.accessType())
                && volume.accessModes().containsAll(claim.accessModes())
                && volume.bytes().orElse(0L) >= claim.bytes().orElse(0L)
                && selects(claim.spec().block("selector"), volume.metadata().map("labels"));
    }

    private static boolean selects(Mapping selector, Map<String, String> labels) {
        selector.allowOnly("matchLabels", "matchExpressions");
        return labels.entrySet().containsAll(selector.map("matchLabels").entrySet())
                && selector.blocks("matchExpressions").stream().allMatch(expression -> holds(expression, labels));
    }

    private static boolean holds(Mapping expression, Map<String, String> labels) {
        expression.allowOnly("key", "operator", "values");
        String label = labels.get(expression.required("key"));
        boolean listed = label != null && expression.texts("values").contains(label);
        return switch (expression
                .parsed("operator", Vocabulary.KUBERNETES_OPERATORS::parse)
                .orElseThrow(() -> expression.missing("operator"))) {
            case "In" -> listed;
            case "NotIn" -> !listed;
            case "Exists" -> label != null;
            case "DoesNotExist" -> label == null;
            default -> false;
        };
    }
}
