package berth.client.run;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One {@code --volume ID[:ro]}. */
record VolumeUse(String volume, boolean readOnly) {
    /** Sorted by ID. Runs that all take their volumes in one order cannot each hold what another waits for. */
    static List<VolumeUse> parseAll(List<String> words) {
        List<VolumeUse> uses = words.stream()
                .map(VolumeUse::parse)
                .sorted(Comparator.comparing(VolumeUse::volume))
                .toList();
        Map<String, String> byVariable = new HashMap<>();
        for (VolumeUse use : uses) {
            String other = byVariable.put(use.variable(), use.volume());
            if (other != null) {
                throw new InvalidInputException(
                        other.equals(use.volume())
                                ? "--volume names " + other + " twice. Keep one."
                                : "Volumes " + other + " and " + use.volume() + " would both be " + use.variable()
                                        + ". Give each a berth run of its own, one inside the other.");
            }
        }
        return uses;
    }

    String variable() {
        return "BERTH_VOLUME_" + volume.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
    }

    private static VolumeUse parse(String word) {
        String[] parts = word.split(":", 2);
        String mode = parts.length > 1 ? parts[1].toLowerCase(Locale.ROOT) : "rw";
        if (!mode.equals("ro") && !mode.equals("rw")) {
            throw new InvalidInputException("--volume " + quote(word) + " must read ID or ID:ro. The command finds the"
                    + " path in BERTH_VOLUME_<ID>.");
        }
        return new VolumeUse(Names.require(parts[0], "--volume"), mode.equals("ro"));
    }
}
