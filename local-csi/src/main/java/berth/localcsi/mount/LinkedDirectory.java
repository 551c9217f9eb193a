package berth.localcsi.mount;

import static berth.localcsi.request.Refusals.precondition;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import berth.localcsi.os.DurableFiles;
import berth.localcsi.store.Staging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;

/** A directory behind symbolic links, for a driver that may not mount. */
record LinkedDirectory(Path data) implements MountStrategy {
    @Override
    public void stage(Staging staging) {}

    @Override
    public void unstage(Staging staging) {}

    @Override
    public boolean staged(Staging staging) {
        return true;
    }

    @Override
    public void publish(Staging staging, Path path, Staging.Target target) throws IOException {
        if (isOurLink(path)) {
            return;
        }
        if (Files.isDirectory(path, NOFOLLOW_LINKS) && DurableFiles.list(path).isEmpty()) {
            Files.delete(path);
        }
        if (Files.exists(path, NOFOLLOW_LINKS)) {
            throw precondition(path + " exists and is not an empty directory. Remove it.");
        }
        Files.createSymbolicLink(path, data);
    }

    @Override
    public void unpublish(Path path) throws IOException {
        if (isOurLink(path)) {
            Files.delete(path);
        }
    }

    @Override
    public Predicate<Path> showsVolume() {
        return this::isOurLink;
    }

    @Override
    public Optional<Path> top(Staging staging) {
        return Optional.of(data);
    }

    private boolean isOurLink(Path path) {
        try {
            return Files.readSymbolicLink(path).equals(data);
        } catch (IOException notALink) {
            return false;
        }
    }
}
