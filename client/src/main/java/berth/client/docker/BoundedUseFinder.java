package berth.client.docker;

import berth.client.host.VolumeUse;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Searches on one thread, and gives up waiting: /proc can block on a process that is stuck in the kernel. */
final class BoundedUseFinder implements Function<String, VolumeUse>, AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(15);

    private final Function<String, VolumeUse> finder;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();

    BoundedUseFinder(Function<String, VolumeUse> finder) {
        this.finder = finder;
    }

    @Override
    public VolumeUse apply(String path) {
        Future<VolumeUse> search = thread.submit(() -> finder.apply(path));
        try {
            return search.get(LIMIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            return VolumeUse.unknown("The search of /proc failed (" + e.getCause() + ").");
        } catch (TimeoutException e) {
            return VolumeUse.unknown("The search of /proc hangs.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return VolumeUse.unknown("The plugin is stopping.");
        } finally {
            search.cancel(false);
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
