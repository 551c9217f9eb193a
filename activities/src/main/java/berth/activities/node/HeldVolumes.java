package berth.activities.node;

import berth.model.id.VolumeId;
import berth.workflows.protocol.Payloads;
import berth.workflows.step.VolumeOnNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The records of what is mounted. They are read from memory, so that a full disk stops no check and no undo. */
public final class HeldVolumes {
    private static final Logger LOG = LoggerFactory.getLogger(HeldVolumes.class);

    private final DataFolder folder;
    private final Supplier<String> bootId;
    private final Map<VolumeId, HeldVolume> held = new ConcurrentHashMap<>();
    private final Set<VolumeId> unsaved = ConcurrentHashMap.newKeySet();

    public HeldVolumes(DataFolder folder, Supplier<String> bootId) {
        this.folder = folder;
        this.bootId = bootId;
        for (Path file : folder.heldRecords()) {
            try {
                HeldVolume record = Payloads.JSON.readValue(file.toFile(), HeldVolume.class);
                held.put(record.site().volume(), record);
            } catch (IOException halfWritten) {
                LOG.warn("Cannot read {}, so its mounts are taken as they are now.", file);
            }
        }
    }

    /** Those of this boot. The node's workflow has the mounts of an earlier one made again. */
    List<HeldVolume> all() {
        String boot = bootId.get();
        return held.values().stream()
                .filter(each -> boot.equals(each.site().bootId()))
                .toList();
    }

    Optional<HeldVolume> of(VolumeId volume) {
        return Optional.ofNullable(held.get(volume)).filter(each -> isOfThisBoot(each.site()));
    }

    boolean isOfThisBoot(VolumeOnNode site) {
        return bootId.get().equals(site.bootId());
    }

    void put(HeldVolume record) {
        VolumeId volume = record.site().volume();
        held.compute(volume, (id, old) -> save(id, record.isEmpty() ? null : record));
    }

    void change(VolumeId volume, UnaryOperator<HeldVolume> change) {
        of(volume)
                .map(change)
                .ifPresentOrElse(this::put, () -> held.compute(volume, (id, earlierBoot) -> save(id, null)));
    }

    void saveAgain() {
        List.copyOf(unsaved).forEach(volume -> held.compute(volume, this::save));
    }

    private @Nullable HeldVolume save(VolumeId volume, @Nullable HeldVolume record) {
        Path file = folder.of(volume).heldRecord();
        try {
            if (record == null) {
                Files.deleteIfExists(file);
            } else {
                Files.write(file, Payloads.JSON.writeValueAsBytes(record));
            }
            unsaved.remove(volume);
        } catch (IOException e) {
            if (unsaved.add(volume)) {
                LOG.warn("Cannot write {}, so it is kept in memory until the disk takes it: {}", file, e.toString());
            }
        }
        return record;
    }
}
