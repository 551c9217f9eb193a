package berth.api;

import berth.api.http.HttpServer;
import berth.api.http.Limits;
import berth.api.metrics.Scrapes;
import berth.api.resources.Resources;
import berth.api.service.Services;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.URI;

/** The REST API. It leaves the process's logging, signals and exit alone, so it can share a JVM with workers. */
public final class ApiServer implements AutoCloseable {
    private final HttpServer http;
    private final Scrapes scrapes;

    private ApiServer(HttpServer http, Scrapes scrapes) {
        this.http = http;
        this.scrapes = scrapes;
    }

    /**
     * Returns once requests are served, whether or not Temporal is up.
     *
     * @throws berth.core.StartupException if the port is taken, or a file in the settings cannot be used
     */
    public static ApiServer start(ApiSettings settings, Services services, PrometheusMeterRegistry metrics) {
        Scrapes scrapes = new Scrapes(services, metrics);
        return new ApiServer(
                HttpServer.start(settings, Limits.STANDARD, Resources.all(services, scrapes::scrape), metrics),
                scrapes);
    }

    /** Where it listens, with the real port if the settings had 0. */
    public URI uri() {
        return http.uri();
    }

    /** Gives open requests a few seconds to finish. The services stay open. */
    @Override
    public void close() {
        http.close();
        scrapes.close();
    }
}
