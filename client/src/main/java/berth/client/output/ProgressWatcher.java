package berth.client.output;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.rest.common.ProgressJson;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows progress while one request waits for a change. The change is sent once and watched with GETs: sending it
 * again to learn its state would restart an attach that had just failed, or undo somebody else's detach.
 */
public final class ProgressWatcher {
    // Most changes finish sooner, and so print nothing and cost no GET.
    private static final Duration QUIET = Duration.ofMillis(400);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration FRAME = Duration.ofMillis(125);

    private final CountDownLatch answered = new CountDownLatch(1);
    private final AtomicReference<ProgressJson> unshown = new AtomicReference<>();

    private ProgressWatcher() {}

    /** Runs {@code change}, shows the state of {@code watched}, if any, meanwhile, and closes {@code progress}. */
    public static <T> T watch(
            ApiClient api,
            @Nullable ApiRoute<? extends ProgressJson> watched,
            ProgressDisplay progress,
            Supplier<T> change) {
        ProgressWatcher watcher = new ProgressWatcher();
        if (watched != null) {
            start("progress-poll", () -> watcher.poll(api, watched));
        }
        Thread painter = start("progress-paint", () -> watcher.paint(progress));
        try {
            return change.get();
        } finally {
            watcher.answered.countDown();
            try {
                painter.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            progress.close();
        }
    }

    private void poll(ApiClient api, ApiRoute<? extends ProgressJson> watched) {
        for (Duration pause = QUIET; stillWaitingAfter(pause); pause = POLL) {
            try {
                unshown.set(api.get(watched));
            } catch (ApiException e) {
                // Not there yet, or gone already. Only the change's own answer counts.
                unshown.set(null);
            }
        }
    }

    private void paint(ProgressDisplay progress) {
        for (Duration pause = QUIET; stillWaitingAfter(pause); pause = FRAME) {
            ProgressJson state = unshown.getAndSet(null);
            if (state == null) {
                progress.tick();
            } else {
                progress.show(state);
            }
        }
    }

    private boolean stillWaitingAfter(Duration pause) {
        try {
            return !answered.await(pause.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
