package berth.activities.node;

import berth.io.StartupException;
import berth.model.id.VolumeId;
import berth.model.text.Names;
import berth.workflows.protocol.Payloads;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ledger on disk: a file for each volume, and one for the host. Each is replaced whole, so a crash tears none. */
final class LedgerFiles {
    static final int FORMAT = 1;

    private static final Logger LOG = LoggerFactory.getLogger(LedgerFiles.class);
    private static final int LONGEST_NAME = 200;

    /** @param seenAt when Temporal last had this node's workflow */
    record Host(
            int format, @Nullable Instant seenAt, @Nullable Instant fencedAt) {}

    private final Path folder;
    private final Path hostFile;

    LedgerFiles(DataFolder data) {
        folder = data.path().resolve("ledger");
        hostFile = data.path().resolve("ledger.json");
    }

    List<LedgerEntry> entries() {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .flatMap(file -> read(file, LedgerEntry.class).stream())
                    .toList();
        } catch (NoSuchFileException none) {
            return List.of();
        } catch (IOException e) {
            throw new StartupException("Cannot list " + folder + ". Make it a folder that this user can read.", e);
        }
    }

    Host host() {
        return read(hostFile, Host.class).orElse(new Host(FORMAT, null, null));
    }

    void write(Host host) throws IOException {
        replace(hostFile, host);
    }

    void write(LedgerEntry entry) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        replace(fileOf(entry.volume()), entry);
    }

    void delete(VolumeId volume) throws IOException {
        Files.deleteIfExists(fileOf(volume));
    }

    private Path fileOf(VolumeId volume) {
        return folder.resolve(Names.shorten(volume.value(), LONGEST_NAME) + ".json");
    }

    private static void replace(Path file, Object content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try (FileChannel out = FileChannel.open(
                draft, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            Channels.newOutputStream(out).write(Payloads.JSON.writeValueAsBytes(content));
            out.force(false);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static <T> Optional<T> read(Path file, Class<T> type) {
        try {
            JsonNode tree = Payloads.JSON.readValue(Files.readAllBytes(file), JsonNode.class);
            if (tree.path("format").asInt() > FORMAT) {
                throw new StartupException(file + " has format " + tree.path("format")
                        + ", which this version of berth does not know. Use a later version.");
            }
            return Optional.ofNullable(Payloads.JSON.treeToValue(tree, type));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        } catch (IOException damaged) {
            LOG.warn("Cannot read {}, so it is filled in again from Temporal.", file);
            return Optional.empty();
        }
    }
}
