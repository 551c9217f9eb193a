package berth.client.docker.counts;

import berth.client.host.HostTags;
import berth.io.StartupException;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Where the plugin runs. Its attachments' owner is named {@code docker.MACHINE.BOOT.RANDOM}, which tells those of an
 * earlier boot apart even if the reboot erased the mount counts.
 */
public record HostIdentity(String cluster, String node, String machine, String boot) {
    public static HostIdentity identify(String cluster, String node, Path bootIdFile) {
        HostTags tags = HostTags.identify(bootIdFile)
                .orElseThrow(() -> new StartupException("Cannot read a boot ID from " + bootIdFile
                        + ". Give --boot-id-file a file whose text changes at each boot."));
        return new HostIdentity(cluster, node, tags.machine(), tags.boot());
    }

    static String randomTag() {
        return HostTags.tag(UUID.randomUUID().toString());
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
}
