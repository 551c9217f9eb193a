package berth.api.resources;

import berth.api.access.Caller;
import berth.api.access.Role;
import berth.api.answers.ClusterJson;
import berth.api.answers.HealthJson;
import berth.api.answers.ListJson;
import berth.api.json.Doc;
import berth.api.route.Needs;
import berth.api.route.Open;
import berth.api.route.Paging;
import berth.api.service.Services;
import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.function.Supplier;

/** What is above all clusters. */
@Path("/")
@Produces(MediaType.APPLICATION_JSON)
public final class InstallationResource {
    private final Services services;
    private final Supplier<String> scrape;

    InstallationResource(Services services, Supplier<String> scrape) {
        this.services = services;
        this.scrape = scrape;
    }

    @GET
    @Path("v1/clusters")
    @Needs(Role.READER)
    @Doc("List the clusters that the caller may use")
    public ListJson<ClusterJson> listClusters(@Context Caller caller, @Context Paging paging) {
        List<ClusterId> usable = services.clusters().list().stream()
                .filter(each -> caller.mayUse(each.value()))
                .toList();
        return ListJson.of(paging.cut(usable), ClusterJson::new);
    }

    @GET
    @Path("healthz")
    @Open
    @Doc("Tell whether Temporal is usable")
    public HealthJson getHealth() {
        if (!services.isTemporalUsable()) {
            throw ProblemCode.UNAVAILABLE.refusal(
                    "Temporal is not usable. Start it, or check --temporal and --namespace.");
        }
        return new HealthJson("ok");
    }

    @GET
    @Path("metrics")
    @Produces("text/plain; version=0.0.4; charset=utf-8")
    @Needs(value = Role.READER, everyCluster = true)
    @Doc("Read the Prometheus metrics")
    public String getMetrics() {
        return scrape.get();
    }
}
