package berth.api.server;

import berth.api.problem.ProblemException;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.NanoTime;

/**
 * Receives a body without holding a thread. Even a body that is refused is read to its end, up to a limit: closing on
 * a client that is still sending resets the connection, and the client never sees why.
 */
final class Upload implements Runnable {
    private static final long MOST_DISCARDED_BYTES = 16 << 20;

    private final Request request;
    private final int mostKept;
    private final LongPredicate mayKeep;
    private final Duration idleTimeout;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final CompletableFuture<byte[]> body = new CompletableFuture<>();
    private long received;
    private boolean noRoom;

    private Upload(Request request, int mostKept, LongPredicate mayKeep, Duration idleTimeout) {
        this.mayKeep = mayKeep;
        this.request = request;
        this.idleTimeout = idleTimeout;
        this.mostKept = mostKept;
    }

    /** Fails with a {@link ProblemException} if the body is too large, finds no room or breaks off. */
    static CompletableFuture<byte[]> receive(
            Request request, int mostBytes, LongPredicate mayKeep, Duration idleTimeout) {
        return new Upload(request, mostBytes, mayKeep, idleTimeout).start();
    }

    static CompletableFuture<?> discard(Request request, Duration idleTimeout) {
        return new Upload(request, 0, size -> true, idleTimeout).start();
    }

    private CompletableFuture<byte[]> start() {
        boolean expectsContinue = request.getHeaders().contains(HttpHeader.EXPECT);
        if (request.getLength() > (expectsContinue ? mostKept : MOST_DISCARDED_BYTES)) {
            refuseAsTooLarge();
        } else {
            run();
        }
        return body;
    }

    @Override
    public void run() {
        while (!body.isDone()) {
            Content.Chunk chunk = request.read();
            if (chunk == null) {
                request.demand(this);
                return;
            }
            if (!Content.Chunk.isFailure(chunk)) {
                take(chunk);
            } else if (!isStaleTimeout(chunk)) {
                body.completeExceptionally(ProblemException.malformed(
                        "The body stalled or broke off before its end. Send the request again."));
            }
        }
    }

    /** An idle connection can time out just as its next request arrives. Jetty then blames the new request. */
    private boolean isStaleTimeout(Content.Chunk failure) {
        return !failure.isLast() && NanoTime.since(request.getBeginNanoTime()) < idleTimeout.toNanos() / 2;
    }

    private void take(Content.Chunk chunk) {
        boolean last = chunk.isLast();
        received += chunk.remaining();
        noRoom |= received <= mostKept && !noRoom && !mayKeep.test(received);
        if (received <= mostKept && !noRoom) {
            kept.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
        }
        chunk.release();
        if (received > (last ? mostKept : MOST_DISCARDED_BYTES)) {
            refuseAsTooLarge();
        } else if (last && noRoom) {
            body.completeExceptionally(new ProblemException(
                    429, "too-many", "The API has no room for another large body now. Try again in a moment."));
        } else if (last) {
            body.complete(kept.toByteArray());
        }
    }

    private void refuseAsTooLarge() {
        body.completeExceptionally(new ProblemException(
                413, "too-large", "The body is larger than " + mostKept / 1024 + " KiB. Send less."));
    }
}
