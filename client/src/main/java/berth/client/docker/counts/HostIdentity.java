package berth.client.docker.counts;

import berth.io.StartupException;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/**
 * Where the plugin runs. Its attachments' owner is named {@code docker.MACHINE.BOOT.RANDOM}, which tells those of an
 * earlier boot apart even if the reboot erased the mount counts.
 */
public record HostIdentity(String cluster, String node, String machine, String boot) {
    private static final int TAG_LENGTH = 12;

    public static HostIdentity identify(String cluster, String node, Path bootIdFile) {
        String boot = read(bootIdFile)
                .orElseThrow(() -> new StartupException("Cannot read a boot ID from " + bootIdFile
                        + ". Give --boot-id-file a file whose text changes at each boot."));
        String machine = read(Path.of("/etc/machine-id"))
                .or(() -> read(Path.of("/proc/sys/kernel/hostname")))
                .orElse(boot);
        return new HostIdentity(cluster, node, tag(machine), tag(boot));
    }

    static String randomTag() {
        return tag(UUID.randomUUID().toString());
    }

    String newOwner() {
        return thisBoot() + randomTag();
    }

    /** False for another machine's, so that a wrong {@code --node} cannot pull volumes from that node's containers. */
    boolean isOfEarlierBoot(String owner) {
        return owner.startsWith(thisMachine()) && !owner.startsWith(thisBoot());
    }

    private String thisMachine() {
        return "docker." + machine + ".";
    }

    private String thisBoot() {
        return thisMachine() + boot + ".";
    }

    private static String tag(String text) {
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
