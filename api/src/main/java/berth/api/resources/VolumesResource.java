package berth.api.resources;

import berth.api.auth.AdminOnly;
import berth.api.mapping.BodyParser;
import berth.api.mapping.OrGone;
import berth.api.mapping.VolumeAnswers;
import berth.api.service.Services;
import berth.api.service.change.ChangeResult;
import berth.api.service.lookup.TraceLinks;
import berth.api.service.volume.RevertOperations;
import berth.api.service.volume.VolumeOperations;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.rest.common.GoneJson;
import berth.model.rest.common.ListJson;
import berth.model.rest.volume.EventJson;
import berth.model.rest.volume.RevertBody;
import berth.model.rest.volume.StatsJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import berth.workflows.entity.Phase;
import berth.workflows.volume.view.VolumeView;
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
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Volumes. */
@Path("/v1/clusters/{cluster}")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Volumes")
public final class VolumesResource {
    private final VolumeOperations volumes;
    private final RevertOperations reverts;
    private final TraceLinks traces;

    VolumesResource(Services services) {
        volumes = services.volumes();
        reverts = services.reverts();
        traces = services.traces();
    }

    @GET
    @Path("volumes")
    @RolesAllowed("reader")
    @Operation(summary = "List volumes")
    public ListJson<VolumeJson> listVolumes(
            @PathParam("cluster") ClusterId cluster,
            @BeanParam PageParams page,
            @QueryParam("label") @Parameter(description = "KEY=VALUE. Only those with all of these labels.")
                    List<String> labels,
            @QueryParam("plugin") @Parameter(description = "Only those of this plugin.") @Nullable PluginName plugin,
            @QueryParam("state") @Parameter(description = "Only those in this state.") @Nullable Phase state) {
        VolumeOperations.Filter filter = new VolumeOperations.Filter(QueryPairs.parse(labels, "label"), plugin, state);
        return page.answer(
                (limit, after) -> volumes.list(cluster, filter, limit, after), volume -> json(cluster, volume));
    }

    @GET
    @Path("volumes/{volume}")
    @RolesAllowed("reader")
    @Operation(summary = "Read a volume and its attachments")
    public VolumeJson getVolume(@PathParam("cluster") ClusterId cluster, @PathParam("volume") VolumeId id) {
        return json(cluster, volumes.get(cluster, id));
    }

    @PUT
    @Path("volumes/{volume}")
    @RolesAllowed("user")
    @Operation(summary = "Create, register, grow or modify a volume")
    public CompletionStage<ChangeResult<VolumeJson>> putVolume(
            @BeanParam ChangeParams change, @PathParam("volume") VolumeId id, VolumeBody body) {
        return change.answer(
                volumes.put(change.context(), id, BodyParser.volume(body)), volume -> json(change.cluster(), volume));
    }

    @DELETE
    @Path("volumes/{volume}")
    @RolesAllowed("user")
    @Operation(summary = "Forget a volume, or destroy it")
    public CompletionStage<ChangeResult<OrGone<VolumeJson>>> deleteVolume(
            @BeanParam ChangeParams change,
            @PathParam("volume") VolumeId id,
            @QueryParam("destroy") @AdminOnly @Parameter(description = "Delete its data too. Needs the admin role.")
                    boolean destroy,
            @QueryParam("force")
                    @AdminOnly
                    @Parameter(description = "Give up on a call that the driver keeps refusing. Needs the admin role.")
                    boolean force,
            @QueryParam("uid")
                    @Parameter(description = "Touch only the volume with this uid, and no later one with its ID.")
                    @Nullable
                    String uid) {
        return change.answer(
                volumes.delete(change.context(), id, destroy, force, uid),
                last -> new OrGone<>(
                        last.map(volume -> json(change.cluster(), volume)),
                        new GoneJson(id.value(), null, null, VolumeJson.DELETED)));
    }

    @GET
    @Path("volumes/{volume}/stats")
    @RolesAllowed("reader")
    @Operation(summary = "Ask each node that has a volume how full it is")
    public ListJson<StatsJson> listStats(
            @PathParam("cluster") ClusterId cluster, @PathParam("volume") VolumeId id, @BeanParam PageParams page) {
        return page.slice(() -> volumes.stats(cluster, id), VolumeAnswers::stats);
    }

    @GET
    @Path("volumes/{volume}/timeline")
    @RolesAllowed("reader")
    @Operation(summary = "List what has happened to a volume, oldest first, as far back as Temporal keeps it")
    public ListJson<EventJson> listEvents(
            @PathParam("cluster") ClusterId cluster,
            @PathParam("volume") VolumeId id,
            @BeanParam PageParams page,
            @QueryParam("last")
                    @Parameter(description = "Only so many of the newest, up to 1000, on one page.")
                    @Nullable
                    String last) {
        Integer newest = last == null ? null : PageParams.count(last, "last");
        return page.answer((limit, after) -> volumes.timeline(cluster, id, newest, limit, after), VolumeAnswers::event);
    }

    @POST
    @Path("volumes/{volume}/revert")
    @RolesAllowed("user")
    @Operation(summary = "Give a detached volume a snapshot's data; what that replaces stays as another volume")
    public CompletionStage<ChangeResult<VolumeJson>> revertVolume(
            @BeanParam ChangeParams change, @PathParam("volume") VolumeId id, RevertBody body) {
        return change.answer(
                reverts.revert(change.context(), id, BodyParser.snapshotOf(body)),
                volume -> json(change.cluster(), volume));
    }

    @POST
    @Path("volumes/{volume}/recover")
    @RolesAllowed("admin")
    @Operation(summary = "Restart a volume's terminated workflow from its last state")
    public CompletionStage<ChangeResult<VolumeJson>> recoverVolume(
            @BeanParam ChangeParams change, @PathParam("volume") VolumeId id) {
        return change.answer(volumes.recover(change.context(), id), volume -> json(change.cluster(), volume));
    }

    private VolumeJson json(ClusterId cluster, VolumeView volume) {
        return VolumeAnswers.volume(volume, traces.of(cluster));
    }
}
