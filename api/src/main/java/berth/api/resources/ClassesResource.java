package berth.api.resources;

import berth.api.mapping.BodyParser;
import berth.api.mapping.VolumeAnswers;
import berth.api.service.Services;
import berth.api.service.change.ChangeResult;
import berth.api.service.volume.ClassOperations;
import berth.model.id.ClassName;
import berth.model.id.ClusterId;
import berth.model.rest.common.GoneJson;
import berth.model.rest.common.ListJson;
import berth.model.rest.volume.ClassJson;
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

/** Classes. */
@Path("/v1/clusters/{cluster}/classes")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Classes")
public final class ClassesResource {
    private final ClassOperations classes;

    ClassesResource(Services services) {
        classes = services.classes();
    }

    @GET
    @RolesAllowed("reader")
    @Operation(summary = "List classes")
    public ListJson<ClassJson> listClasses(@PathParam("cluster") ClusterId cluster, @BeanParam PageParams page) {
        return page.answer((limit, after) -> classes.list(cluster, limit, after), VolumeAnswers::volumeClass);
    }

    @GET
    @Path("{class}")
    @RolesAllowed("reader")
    @Operation(summary = "Read a class")
    public ClassJson getClass(@PathParam("cluster") ClusterId cluster, @PathParam("class") ClassName name) {
        return VolumeAnswers.volumeClass(classes.get(cluster, name));
    }

    @PUT
    @Path("{class}")
    @RolesAllowed("admin")
    @Operation(summary = "Define a class, or replace it; volumes that exist stay as they are")
    public CompletionStage<ChangeResult<ClassJson>> putClass(
            @BeanParam ChangeParams change, @PathParam("class") ClassName name, ClassJson body) {
        return change.answer(
                classes.put(change.context(), name, BodyParser.volumeClass(name, body)), VolumeAnswers::volumeClass);
    }

    @DELETE
    @Path("{class}")
    @RolesAllowed("admin")
    @Operation(summary = "Delete a class; its volumes stay as they are")
    public CompletionStage<ChangeResult<GoneJson>> deleteClass(
            @BeanParam ChangeParams change, @PathParam("class") ClassName name) {
        return change.answer(
                classes.delete(change.context(), name),
                gone -> new GoneJson(null, gone.value(), null, VolumeJson.DELETED));
    }
}
