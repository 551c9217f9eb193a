package berth.localcsi.mount;

import berth.localcsi.store.Staging;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One way to stage and publish a volume. Each method that changes something is idempotent. */
public interface MountStrategy {
    void stage(Staging staging) throws IOException;

    void unstage(Staging staging) throws IOException;

    boolean staged(Staging staging) throws IOException;

    void publish(Staging staging, Path path, Staging.Target target) throws IOException;

    void unpublish(Path path) throws IOException;

    /** Tells whether a path shows the volume, as of this call. */
    Predicate<Path> showsVolume() throws IOException;

    /** The top directory of the staged volume, if it has one. */
    Optional<Path> top(Staging staging);

    /** Makes the volume's new capacity usable. */
    default void grow(Staging staging) throws IOException {}

    default List<String> liveTargets(Staging staging) throws IOException {
        if (staging.targets().isEmpty()) {
            return List.of();
        }
        Predicate<Path> present = showsVolume();
        return staging.targets().keySet().stream()
                .filter(path -> present.test(Path.of(path)))
                .toList();
    }
}
