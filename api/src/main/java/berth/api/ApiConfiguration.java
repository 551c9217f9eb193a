package berth.api;

import berth.api.server.ApiSettings;
import berth.api.server.ServerLimits;
import io.dropwizard.core.Configuration;
import io.micrometer.core.instrument.MeterRegistry;

/** The application's configuration. It comes from berth's own flags, never from a Dropwizard YAML file. */
public final class ApiConfiguration extends Configuration {
    private final ApiSettings settings;
    private final ServerLimits limits;
    private final MeterRegistry metrics;

    public ApiConfiguration(ApiSettings settings, ServerLimits limits, MeterRegistry metrics) {
        this.settings = settings;
        this.limits = limits;
        this.metrics = metrics;
    }

    ApiSettings settings() {
        return settings;
    }

    ServerLimits limits() {
        return limits;
    }

    MeterRegistry metrics() {
        return metrics;
    }
}
