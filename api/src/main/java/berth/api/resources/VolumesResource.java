package berth.api.resources;

import berth.api.access.Role;
import berth.api.answers.EventJson;
import berth.api.answers.GoneJson;
import berth.api.answers.ListJson;
import berth.api.answers.OrGone;
import berth.api.answers.StatsJson;
import berth.api.answers.VolumeJson;
import berth.api.json.Doc;
import berth.api.requests.VolumeBody;
import berth.api.route.AdminOnly;
import berth.api.route.Needs;
import berth.api.route.Outcome;
import berth.api.route.Paging;
import berth.api.service.Services;
import berth.api.service.change.ChangeContext;
import berth.api.service.lookup.TraceLinks;
import berth.api.service.volume.VolumeOperations;
import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.workflows.volume.view.VolumeView;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletableFuture;

/** Volumes. */
@Path("/v1/clusters/{cluster}")
@Produces(MediaType.APPLICATION_JSON)
public final class VolumesResource {
    private final VolumeOperations volumes;
    private final TraceLinks traces;

    VolumesResource(Services services) {
        volumes = services.volumes();
        traces = services.traces();
    }

    @GET
    @Path("volumes")
    @Needs(Role.READER)
    @Doc("List volumes")
    public ListJson<VolumeJson> listVolumes(@PathParam("cluster") ClusterId cluster, @Context Paging paging) {
        return ListJson.of(volumes.list(cluster, paging.limit(), paging.after()), volume -> json(cluster, volume));
    }

    @GET
    @Path("volumes/{volume}")
    @Needs(Role.READER)
    @Doc("Read a volume and its attachments")
    public VolumeJson getVolume(@PathParam("cluster") ClusterId cluster, @PathParam("volume") VolumeId id) {
        return json(cluster, volumes.get(cluster, id));
    }

    @PUT
    @Path("volumes/{volume}")
    @Needs(Role.USER)
    @Doc("Create, register, grow or modify a volume")
    public CompletableFuture<Outcome<VolumeJson>> putVolume(
            @Context ChangeContext change, @PathParam("volume") VolumeId id, VolumeBody body) {
        return Outcome.of(volumes.put(change, id, body.toRequest()), volume -> json(change.cluster(), volume));
    }

    @DELETE
    @Path("volumes/{volume}")
    @Needs(Role.USER)
    @Doc("Forget a volume, or destroy it")
    public CompletableFuture<Outcome<OrGone<VolumeJson>>> deleteVolume(
            @Context ChangeContext change,
            @PathParam("volume") VolumeId id,
            @QueryParam("destroy") @AdminOnly @Doc("Delete its data too.") boolean destroy,
            @QueryParam("force") @AdminOnly @Doc("Give up on a call that the driver keeps refusing.") boolean force) {
        return Outcome.of(
                volumes.delete(change, id, destroy, force),
                last -> new OrGone<>(last.map(volume -> json(change.cluster(), volume)), GoneJson.volume(id)));
    }

    @GET
    @Path("volumes/{volume}/stats")
    @Needs(Role.READER)
    @Doc("Ask each node that has a volume how full it is")
    public ListJson<StatsJson> listStats(
            @PathParam("cluster") ClusterId cluster, @PathParam("volume") VolumeId id, @Context Paging paging) {
        return ListJson.of(paging.cut(volumes.stats(cluster, id)), StatsJson::of);
    }

    @GET
    @Path("volumes/{volume}/timeline")
    @Needs(Role.READER)
    @Doc("List what last happened to a volume, oldest first")
    public ListJson<EventJson> listEvents(
            @PathParam("cluster") ClusterId cluster, @PathParam("volume") VolumeId id, @Context Paging paging) {
        return ListJson.of(paging.cut(volumes.timeline(cluster, id)), EventJson::of);
    }

    @POST
    @Path("volumes/{volume}/recover")
    @Needs(Role.ADMIN)
    @Doc("Restart a volume's terminated workflow from its last state")
    public CompletableFuture<Outcome<VolumeJson>> recoverVolume(
            @Context ChangeContext change, @PathParam("volume") VolumeId id) {
        return Outcome.of(volumes.recover(change, id), volume -> json(change.cluster(), volume));
    }

    private VolumeJson json(ClusterId cluster, VolumeView volume) {
        return VolumeJson.of(volume, traces.volume(cluster, volume.id()));
    }
}
