package berth.api.server;

import berth.api.jersey.PendingAnswers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;

/** Before the server stops: refuses new requests, lets open ones finish, and tells those that still wait to ask again. */
public final class GracefulStop implements LifeCycle.Listener {
    static final Duration LAST_WRITES = Duration.ofSeconds(1);

    private final Duration grace;
    private final PendingAnswers pending;

    public GracefulStop(Duration grace, PendingAnswers pending) {
        this.grace = grace;
        this.pending = pending;
    }

    @Override
    public void lifeCycleStopping(LifeCycle server) {
        CompletableFuture<Void> drained =
                ((Server) server).getDescendant(GracefulHandler.class).shutdown();
        await(drained, grace);
        pending.abandon();
        await(drained, LAST_WRITES);
    }

    private static void await(CompletableFuture<Void> drained, Duration limit) {
        drained.copy()
                .completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
