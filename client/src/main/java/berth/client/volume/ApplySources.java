package berth.client.volume;

import berth.client.command.CommandFailure;
import berth.client.volume.apply.FolderListing;
import berth.files.VolumeFiles;
import berth.files.definition.Definitions;
import berth.files.definition.Namespaces;
import berth.files.definition.ReadOptions;
import berth.model.text.InvalidInputException;
import berth.model.text.Kebab;
import berth.model.text.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files of {@code volume apply}, and the options that say how to read them. */
final class ApplySources {
    @Parameters(paramLabel = "FILE|FOLDER", arity = "1..*", description = "HCL, JSON or YAML. - is standard input.")
    private List<String> arguments = new ArrayList<>();

    @Option(names = "--recursive", order = 3, description = "Read a folder's subfolders too.")
    private boolean recursive;

    @Option(names = "--classes", order = 4, description = "Save each Kubernetes StorageClass as a class.")
    private boolean classes;

    @Option(
            names = "--prefix-namespace",
            paramLabel = "volumes,secrets",
            split = ",",
            hideParamSyntax = true,
            order = 5,
            description = "Name volumes, or the folders of Secrets, NAMESPACE.NAME.")
    private List<String> prefixed = new ArrayList<>();

    @Option(names = "--plugin", paramLabel = "NAME", order = 6, description = "Use this in place of the files' driver.")
    private @Nullable String plugin;

    @Option(names = "--literal", order = 7, description = "Take what looks like a template's placeholder as it stands.")
    private boolean literal;

    Definitions read(Consumer<String> warnings) {
        try {
            return readAll(warnings);
        } catch (OutOfMemoryError e) {
            throw new InvalidInputException(
                    "The files need more than the %d MiB of memory that this process may use, and nothing was applied. Apply fewer at a time, or raise -Xmx in BERTH_JAVA_OPTS."
                            .formatted(Runtime.getRuntime().maxMemory() >> 20));
        }
    }

    private Definitions readAll(Consumer<String> warnings) {
        VolumeFiles reader = new VolumeFiles(options(), warnings);
        InputFiles inputs = new InputFiles();
        for (String argument : arguments) {
            for (String file : filesOf(argument, warnings)) {
                try (InputStream in = inputs.open(file)) {
                    reader.add(InputFiles.nameOf(file), in);
                } catch (IOException e) {
                    throw CommandFailure.cannot("read " + InputFiles.nameOf(file), e);
                }
            }
        }
        return reader.definitions();
    }

    private ReadOptions options() {
        return new ReadOptions(
                plugin == null ? null : Names.require(plugin, "--plugin"),
                literal,
                classes,
                prefixed.stream()
                        .map(word -> Kebab.parse(Namespaces.Prefixed.class, word, "--prefix-namespace"))
                        .collect(Collectors.toSet()));
    }

    private List<String> filesOf(String argument, Consumer<String> warnings) {
        // An unset shell variable would otherwise apply the working folder.
        if (argument.isEmpty()) {
            throw new InvalidInputException("A file's name is empty. For the working folder, give a dot.");
        }
        if (argument.equals("-") || !Files.isDirectory(Path.of(argument))) {
            return List.of(argument);
        }
        return FolderListing.volumeFiles(Path.of(argument), recursive, warnings).stream()
                .map(Path::toString)
                .toList();
    }
}
