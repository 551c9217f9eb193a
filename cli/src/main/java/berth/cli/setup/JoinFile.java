package berth.cli.setup;

import berth.client.rest.ClientJson;
import berth.io.StartupException;
import berth.io.TextFiles;
import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a further host needs: the cluster's addresses, and the text of some files of {@code /etc/berth}. */
public record JoinFile(int format, ClusterAccess access, Map<String, String> files) {
    static final String FILE = "join.json";

    private static final int FORMAT = 1;
    private static final int LARGEST_FILE = 1 << 20;
    private static final List<String> ALWAYS = List.of("ca.crt", "secret.key", "client.token");
    private static final List<String> OWN_TEMPORAL = List.of("temporal-client.crt", "temporal-client.key");

    static JoinFile of(ClusterAccess access, HostFiles host) {
        Map<String, String> files = new TreeMap<>();
        fileNames(access).forEach(name -> files.put(name, host.require(name)));
        return new JoinFile(FORMAT, access, files);
    }

    /** {@code -} is standard input. No error quotes the text, which holds keys. */
    static JoinFile read(Path file) {
        String text;
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            text = TextFiles.read(in, LARGEST_FILE);
        } catch (IOException e) {
            throw unusable(file, "cannot be read (" + e + ")");
        }
        JoinFile join;
        try {
            join = ClientJson.read(JoinFile.class, text);
        } catch (IOException | RuntimeException e) {
            throw unusable(file, text.isBlank() ? "is empty" : "is damaged, or no join file");
        }
        if (join.format != FORMAT) {
            throw unusable(file, "has no format that this version of berth reads");
        }
        if (!join.isComplete()) {
            throw unusable(file, "is not complete");
        }
        return join;
    }

    /** The files that each host of the cluster has. */
    static Set<String> fileNames(ClusterAccess access) {
        Stream<String> temporal = access.hasOwnTemporal() ? OWN_TEMPORAL.stream() : ExternalTemporal.fileNames(access);
        return Stream.concat(ALWAYS.stream(), temporal).collect(Collectors.toSet());
    }

    void copyTo(HostFiles host) {
        if (host.read("ca.crt").filter(ca -> !ca.equals(files.get("ca.crt"))).isPresent()) {
            throw new StartupException("The join file is from another installation than this host's, whose keys would"
                    + " be lost. To leave that one, drain and delete the node there, and move /etc/berth away.");
        }
        new TreeMap<>(files)
                .forEach((name, text) -> host.put(
                        name,
                        name.equals("secret.key") ? withKeysOf(host.read(name).orElse(""), text) : text,
                        name.endsWith(".crt") ? FileAccess.EVERYONE : FileAccess.ROOT));
    }

    /** The join file may be older than a rotation, so a key that only this host has is kept. */
    private static String withKeysOf(String present, String given) {
        return Stream.concat(given.lines(), present.lines())
                .map(String::strip)
                .distinct()
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private boolean isComplete() {
        return access != null
                && files != null
                && files.keySet().equals(fileNames(access))
                && files.values().stream().allMatch(Objects::nonNull);
    }

    private static InvalidInputException unusable(Path file, String why) {
        return new InvalidInputException(
                "The join file " + file + " " + why + ". Copy " + HostFiles.etc(FILE) + " from the control host.");
    }
}
