package berth.api.resources;

import berth.api.mapping.UpkeepMapping;
import berth.api.service.Services;
import berth.api.service.change.ChangeResult;
import berth.api.service.lookup.TraceLinks;
import berth.api.service.schedule.ScheduleOperations;
import berth.api.service.schedule.ScheduleView;
import berth.model.id.ClusterId;
import berth.model.id.ScheduleName;
import berth.model.rest.common.GoneJson;
import berth.model.rest.common.ListJson;
import berth.model.rest.volume.ScheduleBody;
import berth.model.rest.volume.ScheduleJson;
import berth.model.rest.volume.VolumeJson;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletionStage;

/** Schedules. */
@Path("/v1/clusters/{cluster}/schedules")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Schedules")
public final class SchedulesResource {
    private final ScheduleOperations schedules;
    private final TraceLinks traces;

    SchedulesResource(Services services) {
        schedules = services.schedules();
        traces = services.traces();
    }

    @GET
    @RolesAllowed("reader")
    @Operation(summary = "List schedules")
    public ListJson<ScheduleJson> listSchedules(@PathParam("cluster") ClusterId cluster, @BeanParam PageParams page) {
        return page.answer((limit, after) -> schedules.list(cluster, limit, after), each -> json(cluster, each));
    }

    @GET
    @Path("{schedule}")
    @RolesAllowed("reader")
    @Operation(summary = "Read a schedule")
    public ScheduleJson getSchedule(@PathParam("cluster") ClusterId cluster, @PathParam("schedule") ScheduleName name) {
        return json(cluster, schedules.get(cluster, name));
    }

    @PUT
    @Path("{schedule}")
    @RolesAllowed("admin")
    @Operation(summary = "Define a schedule of snapshots, or replace it")
    public CompletionStage<ChangeResult<ScheduleJson>> putSchedule(
            @BeanParam ChangeParams change, @PathParam("schedule") ScheduleName name, ScheduleBody body) {
        return change.answer(
                schedules.put(change.context(), name, UpkeepMapping.schedule(body)),
                defined -> json(change.cluster(), defined));
    }

    @DELETE
    @Path("{schedule}")
    @RolesAllowed("admin")
    @Operation(summary = "Delete a schedule; its snapshots stay")
    public CompletionStage<ChangeResult<GoneJson>> deleteSchedule(
            @BeanParam ChangeParams change, @PathParam("schedule") ScheduleName name) {
        return change.answer(
                schedules
                        .delete(change.context(), name)
                        .thenApply(result -> new ChangeResult<>(
                                result.finished() ? VolumeJson.DELETED : VolumeJson.DELETING, result.finished())),
                state -> new GoneJson(null, name.value(), null, state));
    }

    private ScheduleJson json(ClusterId cluster, ScheduleView schedule) {
        return UpkeepMapping.schedule(schedule, traces.of(cluster).schedule(schedule.name()));
    }
}
