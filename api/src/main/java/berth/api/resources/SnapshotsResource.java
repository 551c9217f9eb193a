package berth.api.resources;

import berth.api.access.Role;
import berth.api.answers.GoneJson;
import berth.api.answers.ListJson;
import berth.api.answers.OrGone;
import berth.api.answers.SnapshotJson;
import berth.api.json.Doc;
import berth.api.requests.SnapshotBody;
import berth.api.route.Needs;
import berth.api.route.Outcome;
import berth.api.route.Paging;
import berth.api.service.Services;
import berth.api.service.change.ChangeContext;
import berth.api.service.lookup.TraceLinks;
import berth.api.service.volume.SnapshotOperations;
import berth.model.id.ClusterId;
import berth.model.id.SnapshotName;
import berth.workflows.snapshot.rules.SnapshotView;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletableFuture;

/** Snapshots. */
@Path("/v1/clusters/{cluster}/snapshots")
@Produces(MediaType.APPLICATION_JSON)
public final class SnapshotsResource {
    private final SnapshotOperations snapshots;
    private final TraceLinks traces;

    SnapshotsResource(Services services) {
        snapshots = services.snapshots();
        traces = services.traces();
    }

    @GET
    @Needs(Role.READER)
    @Doc("List snapshots")
    public ListJson<SnapshotJson> listSnapshots(@PathParam("cluster") ClusterId cluster, @Context Paging paging) {
        return ListJson.of(snapshots.list(cluster, paging.limit(), paging.after()), each -> json(cluster, each));
    }

    @GET
    @Path("{snapshot}")
    @Needs(Role.READER)
    @Doc("Read a snapshot")
    public SnapshotJson getSnapshot(@PathParam("cluster") ClusterId cluster, @PathParam("snapshot") SnapshotName name) {
        return json(cluster, snapshots.get(cluster, name));
    }

    @PUT
    @Path("{snapshot}")
    @Needs(Role.USER)
    @Doc("Take a snapshot")
    public CompletableFuture<Outcome<SnapshotJson>> putSnapshot(
            @Context ChangeContext change, @PathParam("snapshot") SnapshotName name, SnapshotBody body) {
        return Outcome.of(
                snapshots.put(change, name, body.volume(), body.checkedParameters()),
                taken -> json(change.cluster(), taken));
    }

    @DELETE
    @Path("{snapshot}")
    @Needs(Role.ADMIN)
    @Doc("Delete a snapshot and its data")
    public CompletableFuture<Outcome<OrGone<SnapshotJson>>> deleteSnapshot(
            @Context ChangeContext change,
            @PathParam("snapshot") SnapshotName name,
            @QueryParam("force") @Doc("Give up on a call that the driver keeps refusing.") boolean force) {
        return Outcome.of(
                snapshots.delete(change, name, force),
                last -> new OrGone<>(last.map(each -> json(change.cluster(), each)), GoneJson.snapshot(name)));
    }

    private SnapshotJson json(ClusterId cluster, SnapshotView snapshot) {
        return SnapshotJson.of(snapshot, traces.snapshot(cluster, snapshot.name()));
    }
}
