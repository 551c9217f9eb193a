package berth.api.resources;

import berth.api.mapping.BodyParser;
import berth.api.mapping.OrGone;
import berth.api.mapping.VolumeAnswers;
import berth.api.service.Services;
import berth.api.service.change.ChangeResult;
import berth.api.service.lookup.TraceLinks;
import berth.api.service.volume.SnapshotOperations;
import berth.model.id.ClusterId;
import berth.model.id.ScheduleName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.rest.common.GoneJson;
import berth.model.rest.common.ListJson;
import berth.model.rest.volume.SnapshotBody;
import berth.model.rest.volume.SnapshotJson;
import berth.model.rest.volume.VolumeJson;
import berth.workflows.snapshot.rules.SnapshotView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Snapshots. */
@Path("/v1/clusters/{cluster}/snapshots")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Snapshots")
public final class SnapshotsResource {
    private final SnapshotOperations snapshots;
    private final TraceLinks traces;

    SnapshotsResource(Services services) {
        snapshots = services.snapshots();
        traces = services.traces();
    }

    @GET
    @RolesAllowed("reader")
    @Operation(summary = "List snapshots")
    public ListJson<SnapshotJson> listSnapshots(
            @PathParam("cluster") ClusterId cluster,
            @BeanParam PageParams page,
            @QueryParam("volume") @Parameter(description = "Only those of this volume.") @Nullable VolumeId volume,
            @QueryParam("schedule") @Parameter(description = "Only those that this schedule took.") @Nullable
                    ScheduleName schedule) {
        return page.answer(
                (limit, after) -> snapshots.list(cluster, volume, schedule, limit, after), each -> json(cluster, each));
    }

    @GET
    @Path("{snapshot}")
    @RolesAllowed("reader")
    @Operation(summary = "Read a snapshot")
    public SnapshotJson getSnapshot(@PathParam("cluster") ClusterId cluster, @PathParam("snapshot") SnapshotName name) {
        return json(cluster, snapshots.get(cluster, name));
    }

    @PUT
    @Path("{snapshot}")
    @RolesAllowed("user")
    @Operation(summary = "Take a snapshot, or register one that exists")
    public CompletionStage<ChangeResult<SnapshotJson>> putSnapshot(
            @BeanParam ChangeParams change, @PathParam("snapshot") SnapshotName name, SnapshotBody body) {
        return change.answer(
                snapshots.put(change.context(), name, BodyParser.snapshot(body)),
                taken -> json(change.cluster(), taken));
    }

    @DELETE
    @Path("{snapshot}")
    @RolesAllowed("admin")
    @Operation(summary = "Delete a snapshot and its data, or forget one that was registered")
    public CompletionStage<ChangeResult<OrGone<SnapshotJson>>> deleteSnapshot(
            @BeanParam ChangeParams change,
            @PathParam("snapshot") SnapshotName name,
            @QueryParam("force") @Parameter(description = "Give up on a call that the driver keeps refusing.")
                    boolean force,
            @QueryParam("destroy") @Parameter(description = "Delete the data of a registered snapshot too.")
                    boolean destroy) {
        return change.answer(
                snapshots.delete(change.context(), name, force, destroy),
                last -> new OrGone<>(
                        last.map(each -> json(change.cluster(), each)),
                        new GoneJson(null, name.value(), null, VolumeJson.DELETED)));
    }

    private SnapshotJson json(ClusterId cluster, SnapshotView snapshot) {
        return VolumeAnswers.snapshot(snapshot, traces.of(cluster));
    }
}
