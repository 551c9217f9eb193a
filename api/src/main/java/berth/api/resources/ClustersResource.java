package berth.api.resources;

import berth.api.mapping.ClusterAnswers;
import berth.api.service.Services;
import berth.api.service.change.ChangeResult;
import berth.api.service.cluster.ClusterOperations;
import berth.api.service.lookup.TraceLinks;
import berth.model.rest.cluster.AuditJson;
import berth.model.rest.cluster.ResealedJson;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The upkeep of a whole cluster. */
@Path("/v1/clusters/{cluster}")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Clusters")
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
    @RolesAllowed("admin")
    @Operation(summary = "Retry all that is stuck, and compare with the storage")
    public CompletionStage<ChangeResult<AuditJson>> collectGarbage(
            @BeanParam ChangeParams change,
            @QueryParam("strays") @Parameter(description = "By default they are only reported.") @Nullable
                    Strays strays) {
        return change.answer(
                clusters.collectGarbage(change.context(), strays == Strays.DETACH),
                report -> ClusterAnswers.audit(report, traces.audit(change.cluster())));
    }

    @POST
    @Path("secrets/reseal")
    @RolesAllowed("admin")
    @Operation(summary = "Seal all inline secrets again with the first key")
    public CompletionStage<ChangeResult<ResealedJson>> reseal(@BeanParam ChangeParams change) {
        return change.answer(clusters.reseal(change.context()), ResealedJson::new);
    }
}
