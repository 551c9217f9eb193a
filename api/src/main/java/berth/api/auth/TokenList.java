package berth.api.auth;

import berth.io.StartupException;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The text of a tokens file: a line {@code v1 NAME ROLE CLUSTERS sha256:HASH} for each token, or with {@code v2} and a time at its end for one that expires. Each line has its own
 * version, so that a later format can be added to a file that older processes still read.
 *
 * @param faults never quote their line, since someone may have pasted a token there
 */
record TokenList(Map<String, TokenEntry> byHash, List<String> faults) {
    static final String HEADING = "# berth's tokens: format, name, role, clusters, hash. Delete a line to revoke it.\n";

    private static final String EVERY_CLUSTER = "*";
    private static final String HASH_PREFIX = "sha256:";
    private static final Pattern HASH = Pattern.compile(HASH_PREFIX + "[0-9a-f]{64}", Pattern.CASE_INSENSITIVE);

    static String line(TokenEntry token) {
        Caller caller = token.caller();
        String clusters = caller.clusters().isEmpty() ? EVERY_CLUSTER : String.join(",", caller.clusters());
        String fields = String.join(" ", caller.name(), caller.role().toString(), clusters, HASH_PREFIX + token.hash());
        return token.expiresAt() == null ? "v1 " + fields + "\n" : "v2 " + fields + " " + token.expiresAt() + "\n";
    }

    static TokenList parse(List<String> lines) {
        Map<String, TokenEntry> callers = new HashMap<>();
        List<String> faults = new ArrayList<>();

        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replaceFirst("#.*", "").strip();
            try {
                if (!line.isEmpty()) {
                    add(line.replaceAll("\\s*,\\s*", ",").split("\\s+", -1), callers);
                }
            } catch (InvalidInputException e) {
                faults.add("line " + (i + 1) + ": " + e.getMessage());
            }
        }
        return new TokenList(Map.copyOf(callers), List.copyOf(faults));
    }

    void requireValid(Path file) {
        if (!faults.isEmpty()) {
            throw new StartupException("Tokens file " + file + ", " + faults.get(0));
        }
    }

    private static void add(String[] fields, Map<String, TokenEntry> callers) {
        boolean expires = fields.length == 6 && fields[0].equalsIgnoreCase("v2");
        if (!(expires || (fields.length == 5 && fields[0].equalsIgnoreCase("v1")))
                || !HASH.matcher(fields[4]).matches()) {
            throw new InvalidInputException("it does not read \"v1 NAME ROLE CLUSTERS sha256:HASH\"."
                    + " Delete the line, and add tokens with `berth token create`.");
        }
        List<String> clusters = fields[3].equals(EVERY_CLUSTER) ? List.of() : List.of(fields[3].split(",", -1));
        clusters.forEach(cluster -> Names.require(cluster, "the cluster"));
        Caller caller = new Caller(Names.require(fields[1], "the name"), Role.parse(fields[2]), clusters);
        String hash = fields[4].substring(HASH_PREFIX.length()).toLowerCase(Locale.ROOT);
        TokenEntry earlier = callers.putIfAbsent(hash, new TokenEntry(caller, hash, expires ? time(fields[5]) : null));
        if (earlier != null) {
            throw new InvalidInputException(
                    "it repeats the hash of " + earlier.caller().name() + ". Delete one of the two.");
        }
    }

    private static Instant time(String text) {
        try {
            return Instant.parse(text);
        } catch (DateTimeParseException e) {
            throw new InvalidInputException(
                    "it does not end in a time like 2030-01-31T00:00:00Z. Correct it, or delete the line.");
        }
    }
}
