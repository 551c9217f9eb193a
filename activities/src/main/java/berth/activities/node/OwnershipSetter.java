package berth.activities.node;

import static java.util.Objects.requireNonNull;

import berth.activities.call.AnswerChecks;
import berth.model.spec.TopDirectory;
import berth.model.text.Durations;
import berth.temporal.Threads;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sets the owner and the mode of a mounted volume's top directory. */
final class OwnershipSetter {
    private static final int PERMISSION_BITS = 07777;

    private OwnershipSetter() {}

    /** Throws as a driver's answer would. The work has a thread of its own, since a file system may hang for ever. */
    static void set(Path directory, TopDirectory wanted, Duration limit) {
        Optional<String> refusal;
        try {
            refusal = requireNonNull(Uninterruptibles.getUninterruptibly(
                    CompletableFuture.supplyAsync(
                            () -> apply(directory, wanted), task -> Threads.start("ownership", task)),
                    limit));
        } catch (ExecutionException | TimeoutException e) {
            throw AnswerChecks.contradicted(
                    "its file system did not answer the change of ownership within " + Durations.format(limit));
        }
        refusal.ifPresent(why -> {
            throw AnswerChecks.fellShort(
                    "its file system refuses the ownership (%s): %s. Set it with the driver's mount flags or parameters instead, and give the volume an empty ownership"
                            .formatted(wanted, why));
        });
    }

    private static Optional<String> apply(Path directory, TopDirectory wanted) {
        // The mode comes last, since a change of owner can clear its set-ID bits.
        Map<String, @Nullable Number> attributes = new LinkedHashMap<>();
        attributes.put("unix:uid", wanted.uid());
        attributes.put("unix:gid", wanted.gid());
        attributes.put("unix:mode", wanted.mode());
        try {
            for (Map.Entry<String, @Nullable Number> each : attributes.entrySet()) {
                Number value = each.getValue();
                if (value != null && !has(directory, each.getKey(), value)) {
                    Files.setAttribute(directory, each.getKey(), value.intValue());
                    // SMB and some FUSE file systems answer OK and change nothing.
                    if (!has(directory, each.getKey(), value)) {
                        return Optional.of("it ignored the change");
                    }
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(
                    e instanceof FileSystemException failure && failure.getReason() != null
                            ? failure.getReason()
                            : e.getClass().getSimpleName());
        }
    }

    private static boolean has(Path directory, String attribute, Number value) throws IOException {
        int present = (Integer) Files.getAttribute(directory, attribute);
        return (attribute.equals("unix:mode") ? present & PERMISSION_BITS : present) == value.intValue();
    }
}
