package berth.activities.secret;

import berth.io.SecretKeys;
import berth.io.TextFiles;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a call's secrets from the secrets folder and unseals its inline ones. It caches nothing, so they can rotate. */
public final class SecretResolver {
    private static final int LARGEST_SECRET = 64 * 1024;
    private static final int MOST_SECRETS = 128;
    /** CSI's rule for keys. Names that start with a dot are skipped: editors and Kubernetes make such files. */
    private static final Pattern KEY = Pattern.compile("[A-Za-z0-9_-][A-Za-z0-9._-]*");

    private final SecretKeys keys;
    private final @Nullable Path folder;

    public SecretResolver(SecretKeys keys, @Nullable Path folder) {
        this.keys = keys;
        this.folder = folder;
    }

    /** Throws {@link Refusal}, with no secret in it, if one cannot be read. */
    public ResolvedSecrets resolve(Credentials credentials, MountOptions mount) {
        Map<String, String> secrets = credentials.ref() == null ? new TreeMap<>() : read(credentials.ref());
        credentials.inline().forEach((key, value) -> secrets.put(key, keys.open(value)));
        return new ResolvedSecrets(
                secrets,
                mount.flags().stream()
                        .map(flag -> flag.sealed() == null ? flag.shown() : keys.open(flag.sealed()))
                        .toList());
    }

    /** All of a volume's secrets that can be read, under keys that mean nothing. They serve only to redact an error. */
    public ResolvedSecrets resolveReadable(Credentials credentials, MountOptions mount) {
        return Stream.concat(Stream.ofNullable(credentials.ref()), credentials.refs().values().stream())
                .distinct()
                .map(ref -> resolveOrNone(new Credentials(ref, Map.of()), MountOptions.NONE))
                .reduce(resolveOrNone(new Credentials(null, credentials.inline()), mount), ResolvedSecrets::and);
    }

    private ResolvedSecrets resolveOrNone(Credentials credentials, MountOptions mount) {
        try {
            return resolve(credentials, mount);
        } catch (Refusal unreadable) {
            return ResolvedSecrets.NONE;
        }
    }

    private Map<String, String> read(String ref) {
        if (folder == null) {
            throw ProblemCode.NO_SECRET_KEY.refusal(
                    "secretsRef is %s, and this worker has no --secrets-dir. Start it with one.", ref);
        }
        Path named = folder.resolve(ref);
        Map<String, String> secrets = new TreeMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                named, file -> KEY.matcher(file.getFileName().toString()).matches() && Files.isRegularFile(file))) {
            for (Path file : files) {
                if (secrets.size() == MOST_SECRETS || Files.size(file) > LARGEST_SECRET) {
                    throw ProblemCode.NO_SECRET_KEY.refusal(
                            "%s may hold %d secrets of 64KiB each at most. Remove what is no secret.",
                            named, MOST_SECRETS);
                }
                secrets.put(
                        file.getFileName().toString(),
                        TextFiles.read(file, LARGEST_SECRET).replaceFirst("\\r?\\n\\z", ""));
            }
        } catch (IOException e) {
            throw ProblemCode.NO_SECRET_KEY.refusal(
                    "secretsRef %s cannot be read (%s). Make %s a folder that the worker can read, with one UTF-8 file for each key.",
                    ref, e.getClass().getSimpleName(), named);
        }
        return secrets;
    }
}
