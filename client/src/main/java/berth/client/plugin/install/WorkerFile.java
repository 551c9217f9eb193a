package berth.client.plugin.install;

import berth.client.command.CommandFailure;
import berth.files.syntax.DocumentParser;
import berth.files.syntax.SyntaxNode;
import berth.files.syntax.WarningLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A worker's configuration file. Its keys ignore letter case and hyphens, as they do for the worker. */
record WorkerFile(Path path, List<SyntaxNode> documents) {
    /** Empty if the host has no such file, and so no such worker. */
    static Optional<WorkerFile> read(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            return Optional.of(
                    new WorkerFile(path, DocumentParser.read(path.toString(), in, new WarningLog(warning -> {}))));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        } catch (IOException e) {
            throw CommandFailure.cannot("read " + path, e);
        }
    }

    Optional<String> text(String key) {
        return values(key).findFirst();
    }

    /** Whether {@code key} gives this plugin an endpoint, which would win over the plugins folder. */
    boolean hasEndpoint(String key, String plugin) {
        return values(key).anyMatch(value -> value.startsWith(plugin + "="));
    }

    private Stream<String> values(String key) {
        return documents.stream()
                .flatMap(document -> document instanceof SyntaxNode.Members all ? all.members().stream() : Stream.of())
                .filter(member -> plain(member.key()).equalsIgnoreCase(plain(key)))
                .flatMap(member -> texts(member.value()));
    }

    private static Stream<String> texts(SyntaxNode node) {
        if (node instanceof SyntaxNode.Items list) {
            return list.items().stream().flatMap(WorkerFile::texts);
        }
        if (node instanceof SyntaxNode.Members pairs) {
            return pairs.members().stream().flatMap(pair -> texts(pair.value()).map(text -> pair.key() + "=" + text));
        }
        return node instanceof SyntaxNode.Text text ? Stream.of(text.value().strip()) : Stream.of();
    }

    private static String plain(String key) {
        return key.replaceAll("[-_ ]", "");
    }
}
