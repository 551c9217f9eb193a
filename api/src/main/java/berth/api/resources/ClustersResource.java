package berth.api.resources;

import berth.api.access.Role;
import berth.api.answers.AuditJson;
import berth.api.answers.ResealedJson;
import berth.api.json.Doc;
import berth.api.route.Needs;
import berth.api.route.Outcome;
import berth.api.service.Services;
import berth.api.service.change.ChangeContext;
import berth.api.service.cluster.ClusterOperations;
import berth.api.service.lookup.TraceLinks;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What concerns a cluster as a whole. */
@Path("/v1/clusters/{cluster}")
@Produces(MediaType.APPLICATION_JSON)
public final class ClustersResource {
    /** What to do about a volume that is attached without berth. */
    public enum Strays {
        REPORT,
        DETACH
    }

    private final ClusterOperations clusters;
    private final TraceLinks traces;

    ClustersResource(Services services) {
        clusters = services.clusters();
        traces = services.traces();
    }

    @POST
    @Path("gc")
    @Needs(Role.ADMIN)
    @Doc("Retry all that is stuck, and compare with the storage")
    public CompletableFuture<Outcome<AuditJson>> collectGarbage(
            @Context ChangeContext change,
            @QueryParam("strays") @Doc("By default they are only reported.") @Nullable Strays strays) {
        return Outcome.of(
                clusters.collectGarbage(change, strays == Strays.DETACH),
                report -> AuditJson.of(report, traces.audit(change.cluster())));
    }

    @POST
    @Path("secrets/reseal")
    @Needs(Role.ADMIN)
    @Doc("Seal all inline secrets again with the first key")
    public CompletableFuture<Outcome<ResealedJson>> reseal(@Context ChangeContext change) {
        return Outcome.of(clusters.reseal(change), ResealedJson::new);
    }
}
