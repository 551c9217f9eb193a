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
record VolumeArgument(String volume, boolean readOnly) {
    /** Sorted by ID: when all runs attach in the same order, two of them cannot deadlock. */
    static List<VolumeArgument> parseAll(List<String> words) {
        List<VolumeArgument> arguments = words.stream()
                .map(VolumeArgument::parse)
                .sorted(Comparator.comparing(VolumeArgument::volume))
                .toList();
        Map<String, String> byVariable = new HashMap<>();
        for (VolumeArgument argument : arguments) {
            String other = byVariable.put(argument.variable(), argument.volume());
            if (other != null) {
                throw new InvalidInputException(
                        other.equals(argument.volume())
                                ? "--volume names " + other + " twice. Keep one."
                                : "Volumes " + other + " and " + argument.volume() + " would both be "
                                        + argument.variable()
                                        + ". Give each a berth run of its own, one inside the other.");
            }
        }
        return arguments;
    }

    String variable() {
        return "BERTH_VOLUME_" + volume.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
    }

    private static VolumeArgument parse(String word) {
        String[] parts = word.split(":", 2);
        String mode = parts.length > 1 ? parts[1].toLowerCase(Locale.ROOT) : "rw";
        if (!mode.equals("ro") && !mode.equals("rw")) {
            throw new InvalidInputException("--volume " + quote(word) + " must read ID or ID:ro. The command finds the"
                    + " path in BERTH_VOLUME_<ID>.");
        }
        return new VolumeArgument(Names.require(parts[0], "--volume"), mode.equals("ro"));
    }
}
