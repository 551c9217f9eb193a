package berth.api;

import berth.api.metrics.MetricsScraper;
import berth.api.resources.ApiResources;
import berth.api.resources.TemporalHealthCheck;
import berth.api.service.Services;
import io.dropwizard.core.Application;
import io.dropwizard.core.setup.Environment;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;

/** The REST API. */
final class ApiApplication extends Application<ApiConfiguration> {
    private final Services services;
    private final PrometheusMeterRegistry metrics;

    ApiApplication(Services services, PrometheusMeterRegistry metrics) {
        this.services = services;
        this.metrics = metrics;
    }

    /** The process has already set up its logging, which Dropwizard would replace. */
    @Override
    protected void bootstrapLogging() {}

    @Override
    public void run(ApiConfiguration configuration, Environment environment) {
        MetricsScraper scraper = new MetricsScraper(services, metrics);
        environment.lifecycle().manage(scraper);
        environment.healthChecks().register(TemporalHealthCheck.NAME, new TemporalHealthCheck(services));

        List<Object> resources = ApiResources.all(services, environment.healthChecks(), scraper::scrape);

        new RestBundle(resources).run(configuration, environment);
    }
}
