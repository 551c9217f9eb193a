package berth.api.resources;

import berth.api.pages.PagesResource;
import berth.api.service.Services;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** All that the API serves. */
public final class Resources {
    private Resources() {}

    /**
     * JAX-RS picks a class by its path and only then looks for a method, so classes whose routes interleave, as those
     * of volumes and attachments do, must have the very same path.
     */
    public static List<Object> all(Services services, Supplier<String> scrape) {
        List<Object> documented = List.of(
                new VolumesResource(services),
                new AttachmentsResource(services),
                new SnapshotsResource(services),
                new NodesResource(services),
                new PluginsResource(services),
                new OwnersResource(services),
                new ClustersResource(services),
                new InstallationResource(services, scrape));
        return Stream.concat(documented.stream(), Stream.of(new PagesResource(documented)))
                .toList();
    }
}
