package berth.api.testing;

import berth.api.ApiServer;
import berth.api.jersey.ResourceRoute;
import berth.api.resources.ApiResources;
import berth.api.service.Services;
import berth.io.SecretKeys;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import com.codahale.metrics.health.HealthCheckRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** The whole API, with a Temporal that is away: its port is taken, so that nobody else gets it, and not listened on. */
public final class UnconnectedApi implements AutoCloseable {
    private final Socket deadPort = new Socket();
    private final TemporalConnection temporal;
    private final Services services;
    private final ApiServer server;

    /** {@code tokensFile} may be null. */
    public UnconnectedApi(Path tokensFile) throws IOException {
        deadPort.bind(TestServers.ANY_PORT);
        temporal = TemporalConnection.open(
                new TemporalSettings("127.0.0.1:" + deadPort.getLocalPort(), "default", null, null));
        services = Services.start(temporal, SecretKeys.none(), URI.create("http://127.0.0.1:8233"));
        server = ApiServer.start(
                TestServers.settings(tokensFile), services, new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
    }

    public URI uri() {
        return server.uri();
    }

    public List<ResourceRoute> routes() {
        return ResourceRoute.allOf(ApiResources.all(services, new HealthCheckRegistry(), () -> ""));
    }

    @Override
    public void close() throws IOException {
        server.close();
        services.close();
        temporal.close();
        deadPort.close();
    }
}
