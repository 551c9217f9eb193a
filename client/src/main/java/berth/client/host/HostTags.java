package berth.client.host;

import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Short hashes that tell machines and their boots apart in an owner's name. */
public record HostTags(String machine, String boot) {
    public static final Path KERNEL_BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

    private static final int TAG_LENGTH = 12;

    /** Empty if the file gives no boot ID. */
    public static Optional<HostTags> identify(Path bootIdFile) {
        return read(bootIdFile).map(boot -> {
            String machine = read(Path.of("/etc/machine-id"))
                    .or(() -> read(Path.of("/proc/sys/kernel/hostname")))
                    .orElse(boot);
            return new HostTags(tag(machine), tag(boot));
        });
    }

    public static String tag(String text) {
        return Names.sha256("berth " + text).substring(0, TAG_LENGTH);
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file).strip()).filter(text -> !text.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
