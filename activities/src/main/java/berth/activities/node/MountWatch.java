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
 * Notices a mount that vanishes under a live worker. Each confirmed target leaves a note in the data folder until its
 * undo begins, so the watch outlives a restart of the worker and needs nothing from Temporal.
 */
public final class MountWatch {
    private static final Logger LOG = LoggerFactory.getLogger(MountWatch.class);
    private static final int FORMAT = 1;

    private final DataFolder folder;
    private final Supplier<String> bootId;
    private final Set<Note> reported = new HashSet<>();

    private record Note(int format, VolumeId volume, AttachmentName name, String bootId, Instant since) {}

    public MountWatch(DataFolder folder, Supplier<String> bootId) {
        this.folder = folder;
        this.bootId = bootId;
    }

    /** Reports each lost mount once. If {@code report} throws, it is reported again at the next look. */
    public void look(BiConsumer<VolumeId, AttachmentName> report) {
        // The notes of an earlier boot are the reboot's business.
        String boot = bootId.get();
        List<Note> notes =
                notes().stream().filter(note -> boot.equals(note.bootId())).toList();
        reported.retainAll(notes);
        if (notes.isEmpty()) {
            return;
        }
        FolderMountTable table = folder.mounts();
        for (Note note : notes) {
            VolumePaths paths = folder.of(note.volume());
            // A note that is gone or new by now belongs to an undo that began meanwhile.
            if (!reported.contains(note)
                    && !paths.targetPresent(table, note.name())
                    && read(paths.note(note.name())).equals(Optional.of(note))) {
                report.accept(note.volume(), note.name());
                reported.add(note);
            }
        }
    }

    void hold(VolumeId volume, AttachmentName name) {
        Path file = folder.of(volume).note(name);
        try {
            Files.createDirectories(file.getParent());
            Files.write(
                    file, Payloads.JSON.writeValueAsBytes(new Note(FORMAT, volume, name, bootId.get(), Instant.now())));
        } catch (IOException e) {
            LOG.warn("Cannot write {}, so the loss of this mount would go unnoticed: {}", file, e.toString());
        }
    }

    void release(VolumeId volume, AttachmentName name) {
        Path file = folder.of(volume).note(name);
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.warn("Cannot remove {}: {}", file, e.toString());
        }
    }

    private List<Note> notes() {
        return children(folder.path().resolve("volumes"))
                .flatMap(volume -> children(volume.resolve("held")))
                .flatMap(file -> read(file).stream())
                .toList();
    }

    private static Stream<Path> children(Path directory) {
        String[] names = directory.toFile().list();
        return names == null ? Stream.empty() : Arrays.stream(names).map(directory::resolve);
    }

    /** A note that is being written reads as none. */
    private static Optional<Note> read(Path file) {
        try {
            return Optional.ofNullable(Payloads.JSON.readValue(file.toFile(), Note.class));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
