package berth.api.server;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import org.eclipse.jetty.server.Request;

/** Bounds the memory of all the bodies whose requests are open. A small body needs none of it, and so is never kept out. */
final class UploadBudget {
    private static final int FREE_BYTES = 2048;

    /** A body takes a few times its size while it is copied and parsed. */
    private final Semaphore bytes =
            new Semaphore((int) Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 10));

    /** Says whether a body may grow to so many bytes. They are given back when its request ends. */
    LongPredicate openFor(Request request) {
        AtomicInteger taken = new AtomicInteger();
        Request.addCompletionListener(request, failure -> bytes.release(taken.getAndSet(0)));
        return size -> {
            int more = (int) Math.max(0, size - FREE_BYTES - taken.get());
            boolean granted = bytes.tryAcquire(more);
            taken.addAndGet(granted ? more : 0);
            return granted;
        };
    }
}
