package berth.client.run;

import berth.client.host.HostTags;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.rest.volume.AttachmentJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the owners that have no lease, and releases those whose run died with its watchdog, as in a power cut. A name
 * reads {@code run-PID-RANDOM.MACHINE.BOOT.VIEW}, where the view stands for the user and the PID namespace.
 */
record LeaselessOwners(HostTags host, String view) {
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(10);
    private static final Pattern NAME = Pattern.compile("run-([0-9]{1,9})-\\w+\\.(\\w+)\\.(\\w+)\\.(\\w+)");

    static LeaselessOwners ofThisHost() {
        HostTags host = HostTags.identify(HostTags.KERNEL_BOOT_ID)
                .orElseThrow(() -> new RunFailure("--keep-running needs " + HostTags.KERNEL_BOOT_ID + "."));
        try {
            Path namespace = Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
            return new LeaselessOwners(host, HostTags.tag(namespace + " " + System.getProperty("user.name")));
        } catch (IOException e) {
            throw new RunFailure("--keep-running needs /proc, which cannot be read (" + e + ").");
        }
    }

    String name(String stem) {
        return String.join(".", stem, host.machine(), host.boot(), view);
    }

    /** Throws {@link ApiException} if a volume cannot be read. */
    void releaseAbandoned(ApiClient api, List<VolumeArgument> volumes, String node, Consumer<String> notes) {
        for (VolumeArgument argument : volumes) {
            List<String> owners = api.get(ApiRoute.volume(argument.volume())).attachments().stream()
                    .filter(each -> node.equals(each.node()))
                    .map(AttachmentJson::owner)
                    .filter(Objects::nonNull)
                    .filter(this::isAbandoned)
                    .toList();
            for (String owner : owners) {
                // It waits, since until the detach has begun an attach would be refused.
                api.delete(ApiRoute.owner(owner), RELEASE_WAIT);
                notes.accept("Released owner " + owner + ", whose run on this host has ended.");
            }
        }
    }

    /** False for another machine's, and for one whose processes this one could not see. */
    boolean isAbandoned(String owner) {
        Matcher name = NAME.matcher(owner);
        if (!name.matches() || !name.group(2).equals(host.machine())) {
            return false;
        }
        if (!name.group(3).equals(host.boot())) {
            return true;
        }
        return name.group(4).equals(view)
                && ProcessHandle.of(Long.parseLong(name.group(1)))
                        .filter(ProcessTree::isRunning)
                        .isEmpty()
                && new ProcessTree(owner).isEmpty();
    }
}
