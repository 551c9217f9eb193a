package berth.api.resources;

import berth.api.service.Services;
import com.codahale.metrics.health.HealthCheck;

/** Healthy once berth's namespace is prepared, while Temporal answers. */
public final class TemporalHealthCheck extends HealthCheck {
    public static final String NAME = "temporal";

    private final Services services;

    public TemporalHealthCheck(Services services) {
        this.services = services;
    }

    @Override
    protected Result check() {
        return services.isTemporalUsable()
                ? Result.healthy()
                : Result.unhealthy("Temporal is not usable. Start it, or check --temporal and --namespace.");
    }
}
