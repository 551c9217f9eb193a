package berth.api.resources;

import berth.api.pages.PagesResource;
import berth.api.service.Services;
import com.codahale.metrics.health.HealthCheckRegistry;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** All that the API serves. The reference shows its sections in this order. */
public final class ApiResources {
    private ApiResources() {}

    /**
     * JAX-RS picks a class by its path and only then looks for a method. Classes whose routes interleave, as those
     * of volumes and attachments do, must therefore have the same path.
     */
    public static List<Object> all(Services services, HealthCheckRegistry health, Supplier<String> scrape) {
        List<Object> documented = List.of(
                new VolumesResource(services),
                new AttachmentsResource(services),
                new SnapshotsResource(services),
                new SchedulesResource(services),
                new ClassesResource(services),
                new NodesResource(services),
                new PluginsResource(services),
                new OwnersResource(services),
                new ClustersResource(services),
                new StatusResource(services.status(), services.traces()),
                new InstallationResource(services, health, scrape));
        return Stream.concat(documented.stream(), Stream.of(new PagesResource(documented)))
                .toList();
    }
}
