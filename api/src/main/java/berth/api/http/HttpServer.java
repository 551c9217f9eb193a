package berth.api.http;

import berth.api.ApiSettings;
import berth.api.access.Gatekeeper;
import berth.api.route.Route;
import berth.api.route.Routing;
import berth.api.route.Waits;
import berth.io.StartupException;
import io.dropwizard.jersey.setup.JerseyServletContainer;
import io.dropwizard.jetty.MutableServletContextHandler;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves resources on Dropwizard's Jetty and Jersey. They are put together here, not by a Dropwizard Application,
 * which would take over the process's logging and exit, add an admin port and start a validator that nothing uses.
 */
public final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
    private static final int SPARE_THREADS = 128;
    private static final Duration LAST_WRITES = Duration.ofSeconds(1);

    private final Limits limits;
    private final Server jetty;
    private final ServerConnector connector;
    private final FrontDoor door;
    private final Waits waits;
    private final String base;

    private HttpServer(ApiSettings settings, Limits limits, List<?> resources, MeterRegistry metrics) {
        this.limits = limits;
        String host = settings.listen().getHostString();
        base = (settings.tlsCert() == null ? "http://" : "https://") + HostPort.normalizeHost(host);
        Gatekeeper gatekeeper = Gatekeeper.of(settings.tokensFile(), host);

        // A read holds its thread while Temporal answers. Threads start as they are needed.
        QueuedThreadPool threads = new QueuedThreadPool(limits.openReads() + SPARE_THREADS, 6);
        threads.setName("api");
        threads.setReservedThreads(2);
        threads.setStopTimeout(LAST_WRITES.toMillis());
        jetty = new Server(threads);
        connector = Connectors.build(jetty, settings, limits);
        waits = new Waits(threads);

        List<Route> routes = Route.allOf(resources);
        ServletHolder jersey =
                new ServletHolder("jersey", new JerseyServletContainer(Routing.configure(resources, routes, waits)));
        jersey.setAsyncSupported(true);
        jersey.setInitOrder(1);
        MutableServletContextHandler context = new MutableServletContextHandler();
        context.addServlet(jersey, "/*");
        door = new FrontDoor(context, routes, gatekeeper, limits, metrics);

        jetty.addConnector(connector);
        jetty.setErrorHandler(new JettyProblems());
        jetty.setHandler(door);
    }

    /** Returns once requests are served. Throws {@link StartupException} for any mistake in the settings. */
    public static HttpServer start(ApiSettings settings, Limits limits, List<?> resources, MeterRegistry metrics) {
        HangUps.keepOutOfTheLog();
        HttpServer server = new HttpServer(settings, limits, resources, metrics);
        server.listen(settings);
        return server;
    }

    public URI uri() {
        return URI.create(base + ":" + connector.getLocalPort());
    }

    /** Lets open requests finish for a moment, tells those that still wait to ask again, and stops. */
    @Override
    public void close() {
        try {
            door.drain(limits.stopGrace());
            waits.abandon();
            door.drain(LAST_WRITES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            stop();
        }
    }

    private void listen(ApiSettings settings) {
        try {
            connector.open();
        } catch (IOException e) {
            String cause = (e.getCause() == null ? e : e.getCause()).getMessage();
            throw new StartupException(
                    "Cannot listen on %s:%d: %s. Stop what uses that port, or pick another address with --listen."
                            .formatted(settings.listen().getHostString(), connector.getPort(), cause),
                    e);
        }
        try {
            jetty.start();
        } catch (Exception e) {
            stop();
            throw new IllegalStateException("the HTTP server did not start", e);
        }
    }

    private void stop() {
        try {
            jetty.stop();
        } catch (Exception e) {
            LOG.warn("The HTTP server did not stop cleanly", e);
        }
    }
}
