package berth.activities.secret;

import berth.model.text.MountFlags;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One attempt's secrets and mount flags in clear. They go to the driver and nowhere else. */
public record ResolvedSecrets(Map<String, String> secrets, List<String> mountFlags) {
    public static final ResolvedSecrets NONE = new ResolvedSecrets(Map.of(), List.of());

    /** Matches credentials by their key, since a driver may echo an old secret that has since been replaced. */
    private static final Pattern CREDENTIAL_OPTION =
            Pattern.compile("(?i)(pass(?:word|wd|phrase)?|secret|token|key)=(?!\\*\\*\\*)[^\\s,\"']+");

    /** For redaction, where two values of one key must both be kept. */
    public ResolvedSecrets and(ResolvedSecrets others) {
        Map<String, String> all = new TreeMap<>();
        Stream.concat(secrets.values().stream(), others.secrets.values().stream())
                .forEach(value -> all.put(String.valueOf(all.size()), value));
        return new ResolvedSecrets(
                all,
                Stream.concat(mountFlags.stream(), others.mountFlags.stream()).toList());
    }

    /** Masks every secret in a driver's text, whether it is plain, JSON-escaped, URL-encoded or in base64. */
    public String redact(String text) {
        List<String> encodings = Stream.concat(
                        secrets.values().stream(),
                        mountFlags.stream().flatMap(flag -> MountFlags.credentialsIn(flag).stream()))
                .flatMap(ResolvedSecrets::encodings)
                .filter(encoding -> !encoding.isBlank())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        String redacted = text;
        for (String encoding : encodings) {
            redacted = redacted.replace(encoding, MountFlags.MASK);
        }
        return CREDENTIAL_OPTION.matcher(redacted).replaceAll("$1=" + MountFlags.MASK);
    }

    private static Stream<String> encodings(String secret) {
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
