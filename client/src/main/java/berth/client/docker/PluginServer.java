package berth.client.docker;

import berth.io.StartupException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jetty on the plugin's unix socket, with a connection and a thread for each call. */
final class PluginServer implements AutoCloseable {
    private static final int MOST_CALLS = 256;
    private static final int JETTYS_OWN_THREADS = 4;
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(6);

    private final Server jetty = new Server(new QueuedThreadPool(MOST_CALLS + JETTYS_OWN_THREADS, JETTYS_OWN_THREADS));
    private final Consumer<String> log;

    /** Starts to serve. Callers beyond the limit wait in the kernel's queue. */
    PluginServer(Path socket, VolumeDriverProtocol protocol, Consumer<String> log) {
        this.log = log;
        jetty.setHandler(new PluginHandler(protocol, log));
        jetty.setErrorHandler(PluginHandler::refuseMalformed);
        jetty.setStopTimeout(STOP_TIMEOUT.toMillis());
        try {
            UnixSocketConnector connector = new UnixSocketConnector(jetty, socket, MOST_CALLS);
            connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
            jetty.addConnector(connector);
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot listen on " + socket + " (" + e + "). Give --socket a path of at most 100 bytes, in a"
                            + " folder that this user may write to.",
                    e);
        }
        jetty.addBean(new NetworkConnectionLimit(MOST_CALLS, jetty));
        LifeCycle.start(jetty);
    }

    /** Mounts that still wait are refused and undone; other calls get a few seconds to finish. Removes the socket. */
    @Override
    public void close() {
        try {
            jetty.stop();
        } catch (Exception e) {
            log.accept("The server did not stop cleanly (" + e + ").");
        }
    }
}
