package berth.activities.node;

import berth.model.id.AttachmentName;
import berth.model.id.VolumeId;
import berth.workflows.protocol.Payloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices a mount that vanishes under a live worker. Each published target has a record in the data folder until its
 * unpublish begins, so the watch survives a restart of the worker and needs nothing from Temporal.
 */
public final class MountWatch {
    private static final Logger LOG = LoggerFactory.getLogger(MountWatch.class);
    private static final int FORMAT = 1;

    private final DataFolder folder;
    private final Supplier<String> bootId;
    private final Set<MountRecord> reported = new HashSet<>();

    private record MountRecord(int format, VolumeId volume, AttachmentName name, String bootId, Instant since) {}

    public MountWatch(DataFolder folder, Supplier<String> bootId) {
        this.folder = folder;
        this.bootId = bootId;
    }

    /** Reports each lost mount once. If {@code report} throws, it is reported again by the next check. */
    public void check(BiConsumer<VolumeId, AttachmentName> report) {
        // Skip the records of earlier boots: the node's workflow remounts all of those after a reboot.
        String boot = bootId.get();
        List<MountRecord> records =
                records().stream().filter(mount -> boot.equals(mount.bootId())).toList();
        reported.retainAll(records);
        if (records.isEmpty()) {
            return;
        }
        FolderMountTable table = folder.mounts();
        for (MountRecord mount : records) {
            VolumePaths paths = folder.of(mount.volume());
            // Read the record again: if it has gone or changed, an unpublish began after the list was read.
            if (!reported.contains(mount)
                    && !paths.targetPresent(table, mount.name())
                    && read(paths.mountRecord(mount.name())).equals(Optional.of(mount))) {
                report.accept(mount.volume(), mount.name());
                reported.add(mount);
            }
        }
    }

    void watch(VolumeId volume, AttachmentName name) {
        Path file = folder.of(volume).mountRecord(name);
        try {
            Files.createDirectories(file.getParent());
            Files.write(
                    file,
                    Payloads.JSON.writeValueAsBytes(
                            new MountRecord(FORMAT, volume, name, bootId.get(), Instant.now())));
        } catch (IOException e) {
            LOG.warn("Cannot write {}, so the loss of this mount would go unnoticed: {}", file, e.toString());
        }
    }

    void unwatch(VolumeId volume, AttachmentName name) {
        Path file = folder.of(volume).mountRecord(name);
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.warn("Cannot remove {}: {}", file, e.toString());
        }
    }

    private List<MountRecord> records() {
        return children(folder.path().resolve("volumes"))
                .flatMap(volume -> children(volume.resolve("held")))
                .flatMap(file -> read(file).stream())
                .toList();
    }

    private static Stream<Path> children(Path directory) {
        String[] names = directory.toFile().list();
        return names == null ? Stream.empty() : Arrays.stream(names).map(directory::resolve);
    }

    /** Empty for a record that is missing or half written. */
    private static Optional<MountRecord> read(Path file) {
        try {
            return Optional.ofNullable(Payloads.JSON.readValue(file.toFile(), MountRecord.class));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
