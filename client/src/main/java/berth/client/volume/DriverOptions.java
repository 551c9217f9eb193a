package berth.client.volume;

import berth.client.command.CommandFailure;
import berth.client.command.KeyValueOptions;
import berth.io.TextFiles;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.InvalidInputException;
import berth.model.text.MountFlags;
import berth.model.text.Names;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a driver is told of a volume, and may be told anew later. None takes a secret itself: ps would show it. */
public final class DriverOptions {
    private static final int LARGEST_SECRET_KIB = 64;

    @Option(
            names = "--mutable-parameter",
            paramLabel = "KEY=VALUE",
            order = 40,
            description = "A driver's parameter that can be changed later. Repeatable.")
    private List<String> mutableParameters = new ArrayList<>();

    @Option(names = "--mount-flag", paramLabel = "FLAG", order = 41, description = "A mount flag. Repeatable.")
    private List<String> mountFlags = new ArrayList<>();

    @Option(
            names = "--mount-flags-file",
            paramLabel = "FILE",
            order = 42,
            description = "More mount flags, one a line, for those with a password. - is standard input.")
    private @Nullable String mountFlagsFile;

    @Option(
            names = "--secret-file",
            paramLabel = "KEY=FILE",
            order = 43,
            description = "A secret, read from a file less its final newline. - is standard input. Repeatable.")
    private List<String> secretFiles = new ArrayList<>();

    @Option(
            names = "--secrets-ref",
            paramLabel = "[OPERATION=]NAME",
            order = 44,
            description =
                    "A folder of secrets under each worker's --secrets-dir: for all calls, or for one operation such as provisioner or nodeStage. Repeatable.")
    private List<String> secretsRefs = new ArrayList<>();

    private final InputFiles inputs = new InputFiles();

    boolean isEmpty() {
        return mutableParameters.isEmpty()
                && mountFlags.isEmpty()
                && mountFlagsFile == null
                && secretFiles.isEmpty()
                && secretsRefs.isEmpty();
    }

    public void writeTo(VolumeBodyBuilder body, Consumer<String> warnings) {
        body.mutableParameters(KeyValueOptions.parse(mutableParameters, "--mutable-parameter"))
                .mountFlags(mountFlags);
        if (mountFlags.stream().anyMatch(MountFlags::carriesCredential)) {
            warnings.accept("Other users can see a credential in --mount-flag. Use --mount-flags-file.");
        }
        if (mountFlagsFile != null) {
            body.mountFlags(read(mountFlagsFile, InputFiles.nameOf(mountFlagsFile))
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(String::strip)
                    .toList());
        }
        KeyValueOptions.parse(secretFiles, "--secret-file").forEach((key, file) -> {
            // The file is not named, in case the secret itself was typed in its place.
            String secret = read(file, "the file of secret " + InvalidInputException.quote(key));
            body.secrets(Map.of(key, secret.replaceFirst("\r?\n\\z", "")));
        });
        List<String> general =
                secretsRefs.stream().filter(ref -> !ref.contains("=")).toList();
        if (general.size() > 1) {
            throw new InvalidInputException(
                    "--secrets-ref names two folders for all calls. Keep one, or write OPERATION=NAME.");
        }
        general.forEach(ref -> body.secretsRef(Names.require(ref, "--secrets-ref")));
        body.secretsRefs(KeyValueOptions.parse(
                secretsRefs.stream().filter(ref -> ref.contains("=")).toList(), "--secrets-ref"));
    }

    private String read(String file, String what) {
        try (InputStream in = inputs.open(file)) {
            byte[] bytes = in.readNBytes((LARGEST_SECRET_KIB << 10) + 1);
            if (bytes.length > LARGEST_SECRET_KIB << 10) {
                throw new CommandFailure("Cannot read " + what + ": it is over " + LARGEST_SECRET_KIB + " KiB.");
            }
            return TextFiles.read(new ByteArrayInputStream(bytes), bytes.length);
        } catch (CharacterCodingException e) {
            throw new CommandFailure("Cannot read " + what + ": it is not UTF-8 text, as CSI requires.");
        } catch (IOException e) {
            throw CommandFailure.cannot("read " + what, e);
        }
    }
}
