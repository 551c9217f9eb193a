package berth.client.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import berth.client.rest.Json;
import berth.io.StartupException;
import berth.model.text.Names;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The ledger on disk: one JSON file, replaced whole, in a folder that one plugin at a time may use. */
final class LedgerFile implements AutoCloseable {
    private static final int VERSION = 1;

    record Contents(String cluster, String node, String boot, String owner, List<Claim> claims) {}

    private final Path folder;
    private final Path file;
    private final FileChannel lock;

    LedgerFile(Path folder) {
        this.folder = folder;
        this.file = folder.resolve("mounts.json");
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
            lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new StartupException("Another berth docker-plugin uses " + folder + ". Stop it first.");
            }
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot keep the mount counts in " + folder + " (" + e + "). Give --data-dir a folder that this"
                            + " user may write to.",
                    e);
        }
    }

    Path path() {
        return file;
    }

    /** Empty if there is no file. One that cannot be read stops the plugin, since a guess could detach too early. */
    Optional<Contents> read() {
        try {
            JsonNode json = Json.read(Files.readAllBytes(file));
            if (json.path("version").asInt() > VERSION) {
                throw new StartupException(file + " was written by a later berth. Run that version.");
            }
            require(
                    json.path("version").asInt() == VERSION
                            && json.path("claims").isArray(),
                    "no version or claims");
            return Optional.of(new Contents(
                    name(json, "cluster"),
                    name(json, "node"),
                    name(json, "boot"),
                    name(json, "owner"),
                    json.path("claims").valueStream().map(LedgerFile::claim).toList()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException | IllegalArgumentException e) {
            throw new StartupException(
                    "Cannot read the mount counts in " + file + ". Stop the containers that use berth's volumes here,"
                            + " detach those with `berth detach`, and delete the file.",
                    e);
        }
    }

    void write(Host host, String owner, Collection<Claim> claims) {
        ObjectNode json = Json.object()
                .put("version", VERSION)
                .put("cluster", host.cluster())
                .put("node", host.node())
                .put("boot", host.boot())
                .put("owner", owner);
        ArrayNode list = json.putArray("claims");
        for (Claim claim : claims) {
            ObjectNode holders = list.addObject()
                    .put("volume", claim.volume())
                    .put("attachment", claim.attachment())
                    .put("path", claim.path())
                    .putObject("holders");
            claim.holders().forEach(holders::put);
        }
        Path next = folder.resolve("mounts.json.new");
        try (FileChannel directory = FileChannel.open(folder)) {
            Files.write(next, (Json.pretty(json) + "\n").getBytes(UTF_8), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            directory.force(true);
        } catch (IOException e) {
            throw new PluginException("Cannot save the mount counts in " + file + " (" + e + "). Make room there.");
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Claim claim(JsonNode json) {
        require(json.path("holders").isObject(), "no holders");
        SortedMap<String, Integer> holders = new TreeMap<>();
        json.path("holders").properties().forEach(holder -> {
            require(holder.getValue().asInt() > 0, "a count below 1");
            holders.put(holder.getKey(), holder.getValue().asInt());
        });
        return new Claim(
                name(json, "volume"),
                name(json, "attachment"),
                json.path("path").asText(),
                holders);
    }

    private static String name(JsonNode json, String field) {
        return Names.require(json.path(field).asText(), field);
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException(fault);
        }
    }
}
