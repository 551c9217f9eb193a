package berth.api.resources;

import berth.api.mapping.ClusterAnswers;
import berth.api.mapping.RecoveryAnswers;
import berth.api.service.Services;
import berth.api.service.backup.BackupReader;
import berth.api.service.backup.BackupRestorer;
import berth.api.service.change.ChangeResult;
import berth.api.service.cluster.ClusterOperations;
import berth.api.service.cluster.FreezeOperations;
import berth.api.service.lookup.TraceLinks;
import berth.model.id.ClusterId;
import berth.model.rest.cluster.AuditJson;
import berth.model.rest.cluster.BackupRecordJson;
import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.cluster.RecoveryJson;
import berth.model.rest.cluster.ResealedJson;
import berth.model.rest.cluster.RestoreBody;
import berth.model.rest.cluster.RestoredJson;
import berth.model.rest.common.ListJson;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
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
    private final FreezeOperations freezes;
    private final BackupReader backups;
    private final BackupRestorer restores;
    private final TraceLinks traces;

    ClustersResource(Services services) {
        clusters = services.clusters();
        freezes = services.freezes();
        backups = services.backups();
        restores = services.restores();
        traces = services.traces();
    }

    @GET
    @RolesAllowed("reader")
    @Operation(summary = "Read a cluster's state")
    public ClusterJson getCluster(@PathParam("cluster") ClusterId cluster) {
        return RecoveryAnswers.cluster(freezes.get(cluster));
    }

    @PUT
    @Path("freeze")
    @RolesAllowed("admin")
    @Operation(summary = "Refuse attaches and deletions of data, and undo nothing unasked")
    public CompletionStage<ChangeResult<ClusterJson>> freeze(@BeanParam ChangeParams change) {
        return change.answer(freezes.freeze(change.context()), RecoveryAnswers::cluster);
    }

    @DELETE
    @Path("freeze")
    @RolesAllowed("admin")
    @Operation(summary = "Lift the freeze, whichever nodes have yet to report")
    public CompletionStage<ChangeResult<ClusterJson>> thaw(@BeanParam ChangeParams change) {
        return change.answer(freezes.thaw(change.context()), RecoveryAnswers::cluster);
    }

    @GET
    @Path("recovery")
    @RolesAllowed("reader")
    @Operation(summary = "Read what the hosts reported in the last freeze, and compare with the storage")
    public RecoveryJson getRecovery(@PathParam("cluster") ClusterId cluster) {
        return RecoveryAnswers.recovery(
                freezes.recovery(cluster), traces.of(cluster).freeze());
    }

    @GET
    @Path("backup")
    @RolesAllowed("admin")
    @Operation(summary = "List the records of a backup; a page may be empty, and a record may repeat")
    public ListJson<BackupRecordJson> listBackup(@PathParam("cluster") ClusterId cluster, @BeanParam PageParams page) {
        return page.answer((limit, after) -> backups.page(cluster, limit, after), record -> record);
    }

    @POST
    @Path("restore")
    @RolesAllowed("admin")
    @Operation(summary = "Put back those records of a backup that are missing")
    public CompletionStage<ChangeResult<RestoredJson>> restore(
            @BeanParam ChangeParams change,
            @QueryParam("dryRun") @Parameter(description = "Only tell what would be added, and what differs.")
                    boolean dryRun,
            RestoreBody body) {
        return change.answer(restores.restore(change.context(), body.records(), dryRun), restored -> restored);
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
                report ->
                        ClusterAnswers.audit(report, traces.of(change.cluster()).audit()));
    }

    @POST
    @Path("secrets/reseal")
    @RolesAllowed("admin")
    @Operation(summary = "Seal all inline secrets again with the first key")
    public CompletionStage<ChangeResult<ResealedJson>> reseal(@BeanParam ChangeParams change) {
        return change.answer(clusters.reseal(change.context()), ResealedJson::new);
    }
}
