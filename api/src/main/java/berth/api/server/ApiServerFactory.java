package berth.api.server;

import berth.api.auth.RequestAuthenticator;
import berth.api.jersey.ResourceRoute;
import berth.io.StartupException;
import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.request.logging.ExternalRequestLogFactory;
import io.dropwizard.util.Duration;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.eclipse.jetty.ee10.servlet.FilterMapping;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Dropwizard's default server with one port, no admin port, and berth's handlers in front of the application. */
public final class ApiServerFactory extends DefaultServerFactory {
    private static final int SPARE_THREADS = 128;

    private final RequestRecorder recorder;
    private final AdmissionHandler admission;

    /** Throws {@link StartupException} if a file in the settings cannot be used. */
    public ApiServerFactory(
            ApiSettings settings, ServerLimits limits, List<ResourceRoute> routes, MeterRegistry metrics) {
        RequestAuthenticator authenticator =
                RequestAuthenticator.of(settings.tokensFile(), settings.listen().getHostString());
        recorder = new RequestRecorder(metrics);
        admission = new AdmissionHandler(routes, authenticator, limits, metrics);

        setApplicationConnectors(List.of(ApiConnectors.of(settings, limits)));
        setAdminConnectors(List.of());
        // A read holds its thread while Temporal answers. Threads start as they are needed.
        setMaxThreads(2 * limits.openReads() + SPARE_THREADS);
        setEnableThreadNameFilter(false);
        setRegisterDefaultExceptionMappers(false);
        getGzipFilterFactory().setEnabled(false);
        // GracefulStop waits for the open requests.
        setShutdownGracePeriod(Duration.seconds(0));
        // A request log would show query strings, which may hold a misplaced token. RequestRecorder leaves them out.
        ExternalRequestLogFactory noRequestLog = new ExternalRequestLogFactory();
        noRequestLog.setEnabled(false);
        setRequestLogFactory(noRequestLog);
    }

    @Override
    public Server build(Environment environment) {
        Server server = super.build(environment);
        server.setStopAtShutdown(false);
        server.setErrorHandler(new ProblemErrorHandler());
        server.getDescendant(GracefulHandler.class).insertHandler(admission);
        server.insertHandler(recorder);
        ((QueuedThreadPool) server.getThreadPool()).setStopTimeout(GracefulStop.LAST_WRITES.toMillis());
        // Dropwizard's servlet filter would refuse an unusual method with an HTML page, and no Allow header.
        environment.getApplicationContext().getServletHandler().setFilterMappings(new FilterMapping[0]);
        return server;
    }
}
