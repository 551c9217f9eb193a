package berth.localcsi.request;

import static berth.localcsi.request.Refusals.invalid;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The checked parameters of a volume, the mutable ones laid over the others. */
public record VolumeParameters(Optional<Backing> backing, Ownership ownership) {
    // Kubernetes's provisioner adds these, and they are not addressed to the driver.
    private static final String FOREIGN_PREFIX = "csi.storage.k8s.io/";

    public static VolumeParameters of(Map<String, String> fixed, Map<String, String> mutable) {
        Map<String, String> rest = normalized(fixed);
        Optional<Backing> backing = Optional.ofNullable(rest.remove("backing")).map(VolumeParameters::backingNamed);
        Ownership ownership = Ownership.of(rest, "Parameters are backing, uid, gid and mode.")
                .overlaidWith(Ownership.of(normalized(mutable), "Mutable parameters are uid, gid and mode."));
        return new VolumeParameters(backing, ownership);
    }

    public static void requireNone(Map<String, String> snapshotParameters) {
        if (!normalized(snapshotParameters).isEmpty()) {
            throw invalid("A snapshot of this driver takes no parameters.");
        }
    }

    private static Map<String, String> normalized(Map<String, String> given) {
        Map<String, String> normalized = new TreeMap<>();
        given.forEach((key, value) -> normalized.put(key.strip().toLowerCase(Locale.ROOT), value.strip()));
        normalized.keySet().removeIf(key -> key.startsWith(FOREIGN_PREFIX));
        return normalized;
    }

    private static Backing backingNamed(String name) {
        return Arrays.stream(Backing.values())
                .filter(backing -> backing.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                        invalid("Parameter backing is directory or image, not " + RequestFields.quote(name) + "."));
    }
}
