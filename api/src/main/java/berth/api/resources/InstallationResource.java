package berth.api.resources;

import berth.api.auth.Caller;
import berth.api.auth.EveryCluster;
import berth.api.auth.Open;
import berth.api.mapping.RecoveryAnswers;
import berth.api.service.Services;
import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.cluster.HealthJson;
import berth.model.rest.common.ListJson;
import com.codahale.metrics.health.HealthCheck;
import com.codahale.metrics.health.HealthCheckRegistry;
import io.dropwizard.auth.Auth;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.function.Supplier;

/** The routes that belong to no one cluster. */
@Path("/")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Installation")
public final class InstallationResource {
    private final Services services;
    private final HealthCheckRegistry health;
    private final Supplier<String> scrape;

    InstallationResource(Services services, HealthCheckRegistry health, Supplier<String> scrape) {
        this.services = services;
        this.health = health;
        this.scrape = scrape;
    }

    @GET
    @Path("v1/clusters")
    @RolesAllowed("reader")
    @Operation(summary = "List the clusters that the caller may use")
    public ListJson<ClusterJson> listClusters(
            @Auth @Parameter(hidden = true) Caller caller, @BeanParam PageParams page) {
        Supplier<List<ClusterId>> usable = () -> services.clusters().list().stream()
                .filter(each -> caller.mayUse(each.value()))
                .toList();
        return page.sliceOwn(
                usable,
                cluster -> RecoveryAnswers.listed(cluster, services.freezes().freezeOf(cluster)));
    }

    @GET
    @Path("healthz")
    @Open
    @Operation(summary = "Tell whether Temporal is usable")
    public HealthJson getHealth() {
        HealthCheck.Result temporal = health.runHealthCheck(TemporalHealthCheck.NAME);
        if (!temporal.isHealthy()) {
            throw ProblemCode.UNAVAILABLE.refusal("%s", temporal.getMessage());
        }
        return new HealthJson("ok");
    }

    @GET
    @Path("metrics")
    @Produces("text/plain; version=0.0.4; charset=utf-8")
    @RolesAllowed("reader")
    @EveryCluster
    @Operation(summary = "Read the Prometheus metrics")
    public String getMetrics() {
        return scrape.get();
    }
}
