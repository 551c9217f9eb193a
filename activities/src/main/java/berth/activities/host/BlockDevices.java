package berth.activities.host;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Device numbers, as a mount table writes them. */
public final class BlockDevices {
    private static final int TYPE_BITS = 0xF000;
    private static final int BLOCK_TYPE = 0x6000;

    private BlockDevices() {}

    /** What a mount of the device at this path would look like. Empty if it is no block device. */
    public static Optional<MountEntry> mountOf(Path path) {
        return numberOf(path)
                .map(device -> new MountEntry(0, 0, device, "/", path.toString(), false, "", "", null, null));
    }

    static Optional<String> numberOf(Path path) {
        try {
            Map<String, Object> file = Files.readAttributes(path, "unix:mode,rdev");
            long number = (Long) requireNonNull(file.get("rdev"));
            return ((Integer) requireNonNull(file.get("mode")) & TYPE_BITS) == BLOCK_TYPE
                    ? Optional.of(((number >> 8) & 0xFFF) + ":" + ((number & 0xFF) | ((number >> 12) & 0xFFF00)))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
