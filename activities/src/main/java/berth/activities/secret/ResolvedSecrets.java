package berth.activities.secret;

import berth.model.text.MountFlags;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One attempt's secrets and mount flags in clear. They go to the driver and nowhere else. */
public record ResolvedSecrets(Map<String, String> secrets, List<String> mountFlags) {
    public static final ResolvedSecrets NOTHING = new ResolvedSecrets(Map.of(), List.of());

    /** Catches a credential that is no longer ours to know, as after a change of secrets. */
    private static final Pattern CREDENTIAL_OPTION =
            Pattern.compile("(?i)(pass(?:word|wd|phrase)?|secret|token|key)=(?!\\*\\*\\*)[^\\s,\"']+");

    /** Strikes every secret from a driver's text, in the spellings that drivers echo them in. */
    public String scrub(String text) {
        List<String> spellings = Stream.concat(
                        secrets.values().stream(),
                        mountFlags.stream().flatMap(flag -> MountFlags.credentialsIn(flag).stream()))
                .flatMap(ResolvedSecrets::spellings)
                .filter(spelling -> !spelling.isBlank())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        String scrubbed = text;
        for (String spelling : spellings) {
            scrubbed = scrubbed.replace(spelling, MountFlags.MASK);
        }
        return CREDENTIAL_OPTION.matcher(scrubbed).replaceAll("$1=" + MountFlags.MASK);
    }

    private static Stream<String> spellings(String secret) {
        return Stream.of(
                secret,
                secret.strip(),
                new String(JsonStringEncoder.getInstance().quoteAsString(secret)),
                URLEncoder.encode(secret, StandardCharsets.UTF_8),
                Base64.getEncoder().withoutPadding().encodeToString(secret.getBytes(StandardCharsets.UTF_8)));
    }

    @Override
    public String toString() {
        return "secrets " + secrets.keySet();
    }
}
