package berth.api.resources;

import berth.api.mapping.BodyParser;
import berth.api.mapping.ClusterAnswers;
import berth.api.service.Services;
import berth.api.service.attachment.OwnerOperations;
import berth.api.service.change.ChangeResult;
import berth.api.service.lookup.TraceLinks;
import berth.model.id.ClusterId;
import berth.model.id.OwnerName;
import berth.model.rest.cluster.OwnerBody;
import berth.model.rest.cluster.OwnerJson;
import berth.model.rest.common.ListJson;
import berth.workflows.owner.rules.OwnerView;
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

/** Owners. */
@Path("/v1/clusters/{cluster}/owners")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Owners")
public final class OwnersResource {
    private final OwnerOperations owners;
    private final TraceLinks traces;

    OwnersResource(Services services) {
        owners = services.owners();
        traces = services.traces();
    }

    @GET
    @RolesAllowed("reader")
    @Operation(summary = "List owners")
    public ListJson<OwnerJson> listOwners(@PathParam("cluster") ClusterId cluster, @BeanParam PageParams page) {
        return page.answer((limit, after) -> owners.list(cluster, limit, after), owner -> json(cluster, owner));
    }

    @GET
    @Path("{owner}")
    @RolesAllowed("reader")
    @Operation(summary = "Read an owner")
    public OwnerJson getOwner(@PathParam("cluster") ClusterId cluster, @PathParam("owner") OwnerName name) {
        return json(cluster, owners.get(cluster, name));
    }

    @PUT
    @Path("{owner}")
    @RolesAllowed("user")
    @Operation(summary = "Start or renew an owner's lease")
    public CompletionStage<ChangeResult<OwnerJson>> putOwner(
            @BeanParam ChangeParams change, @PathParam("owner") OwnerName name, OwnerBody body) {
        return change.answer(
                owners.put(change.context(), name, BodyParser.leaseOf(body)), owner -> json(change.cluster(), owner));
    }

    @DELETE
    @Path("{owner}")
    @RolesAllowed("user")
    @Operation(summary = "Detach all of an owner's attachments")
    public CompletionStage<ChangeResult<OwnerJson>> releaseOwner(
            @BeanParam ChangeParams change, @PathParam("owner") OwnerName name) {
        return change.answer(owners.delete(change.context(), name), owner -> json(change.cluster(), owner));
    }

    private OwnerJson json(ClusterId cluster, OwnerView owner) {
        return ClusterAnswers.owner(owner, traces.of(cluster).owner(owner.name()));
    }
}
