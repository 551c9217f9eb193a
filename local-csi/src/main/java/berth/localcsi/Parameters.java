package berth.localcsi;

import static berth.localcsi.Refusals.invalid;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The checked parameters of a volume, the mutable ones laid over the others. */
record Parameters(Optional<Backing> backing, Ownership ownership) {
    // Kubernetes's provisioner adds these, and they are not addressed to the driver.
    private static final String FOREIGN_PREFIX = "csi.storage.k8s.io/";

    static Parameters of(Map<String, String> fixed, Map<String, String> mutable) {
        Map<String, String> rest = tidy(fixed);
        Optional<Backing> backing = Optional.ofNullable(rest.remove("backing")).map(Parameters::backingNamed);
        Ownership ownership = Ownership.of(rest, "Parameters are backing, uid, gid and mode.")
                .overlaidWith(Ownership.of(tidy(mutable), "Mutable parameters are uid, gid and mode."));
        return new Parameters(backing, ownership);
    }

    static void requireNone(Map<String, String> snapshotParameters) {
        if (!tidy(snapshotParameters).isEmpty()) {
            throw invalid("A snapshot of this driver takes no parameters.");
        }
    }

    private static Map<String, String> tidy(Map<String, String> given) {
        Map<String, String> tidy = new TreeMap<>();
        given.forEach((key, value) -> tidy.put(key.strip().toLowerCase(Locale.ROOT), value.strip()));
        tidy.keySet().removeIf(key -> key.startsWith(FOREIGN_PREFIX));
        return tidy;
    }

    private static Backing backingNamed(String name) {
        return Arrays.stream(Backing.values())
                .filter(backing -> backing.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> invalid("Parameter backing is directory or image, not " + Fields.quote(name) + "."));
    }
}
