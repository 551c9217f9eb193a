package berth.client.plugin.test;

import berth.client.command.CommandFailure;
import berth.client.host.AttachmentPaths;
import berth.model.rest.volume.AttachmentJson;
import berth.model.text.Durations;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Reads and writes attachments that are on this host. A mount that fails or hangs is a {@link CheckFailure}. */
final class DataChecks {
    private static final Advice OWNERSHIP = new Advice("Run the test as root. If the storage maps root to another"
            + " user, open the volume with a class that has ownership, or with the driver's own parameter.");
    private static final Advice BROKEN_MOUNT =
            new Advice("The mount does not work. Look in the logs of the driver and the kernel.");

    private interface Access<T> {
        T get() throws IOException;
    }

    private final Waiter waiter;
    private final Duration limit;

    DataChecks(Waiter waiter, Duration limit) {
        this.waiter = waiter;
        this.limit = limit;
    }

    /** Empty if the attachment is on another host. */
    Optional<AttachedPath> reach(AttachmentJson attachment) {
        Path path = Path.of(Objects.toString(attachment.path(), ""));
        return access("look for", path, () -> AttachmentPaths.isPublishedHere(path))
                ? Optional.of(new AttachedPath(path, "block".equals(attachment.accessType())))
                : Optional.empty();
    }

    boolean isEmpty(AttachedPath volume) {
        return access("read", volume.path(), volume::isEmpty);
    }

    /** Writes and syncs new random bytes, and returns them. */
    byte[] writeSample(AttachedPath volume) {
        byte[] sample = new byte[AttachedPath.SAMPLE_BYTES];
        ThreadLocalRandom.current().nextBytes(sample);
        access("write to", volume.path(), () -> {
            volume.write(sample);
            return true;
        });
        return sample;
    }

    boolean holds(AttachedPath volume, byte[] sample) {
        return Arrays.equals(access("read", volume.path(), volume::read), sample);
    }

    /** Tries to write the sample over itself, which does no harm if it works. */
    boolean takesWrites(AttachedPath volume, byte[] sample) {
        return access("write to", volume.path(), () -> {
            try {
                volume.write(sample);
                return true;
            } catch (IOException refused) {
                return false;
            }
        });
    }

    long totalBytes(AttachedPath volume) {
        return access("measure", volume.path(), volume::totalBytes);
    }

    boolean isOnDevice(AttachedPath volume) {
        return access("measure", volume.path(), volume::isOnDevice);
    }

    private <T> T access(String verb, Path path, Access<T> access) {
        String action = verb + " " + path;
        Optional<T> result = waiter.await(limit, () -> {
            try {
                return access.get();
            } catch (IOException e) {
                throw CheckFailure.of(
                        String.valueOf(CommandFailure.cannot(action, e).getMessage()),
                        e instanceof AccessDeniedException ? OWNERSHIP : BROKEN_MOUNT);
            }
        });
        String ending = waiter.interrupted() ? "Interrupted" : "Gave up after " + Durations.format(limit);
        return result.orElseThrow(() -> CheckFailure.endingRun(ending + " trying to " + action + ".", BROKEN_MOUNT));
    }
}
