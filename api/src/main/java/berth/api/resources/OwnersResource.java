package berth.api.resources;

import berth.api.access.Role;
import berth.api.answers.ListJson;
import berth.api.answers.OwnerJson;
import berth.api.json.Doc;
import berth.api.requests.OwnerBody;
import berth.api.route.Needs;
import berth.api.route.Outcome;
import berth.api.route.Paging;
import berth.api.service.Services;
import berth.api.service.attachment.OwnerOperations;
import berth.api.service.change.ChangeContext;
import berth.api.service.lookup.TraceLinks;
import berth.model.id.ClusterId;
import berth.model.id.OwnerName;
import berth.workflows.owner.rules.OwnerView;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletableFuture;

/** Owners. */
@Path("/v1/clusters/{cluster}/owners")
@Produces(MediaType.APPLICATION_JSON)
public final class OwnersResource {
    private final OwnerOperations owners;
    private final TraceLinks traces;

    OwnersResource(Services services) {
        owners = services.owners();
        traces = services.traces();
    }

    @GET
    @Needs(Role.READER)
    @Doc("List owners")
    public ListJson<OwnerJson> listOwners(@PathParam("cluster") ClusterId cluster, @Context Paging paging) {
        return ListJson.of(owners.list(cluster, paging.limit(), paging.after()), owner -> json(cluster, owner));
    }

    @GET
    @Path("{owner}")
    @Needs(Role.READER)
    @Doc("Read an owner")
    public OwnerJson getOwner(@PathParam("cluster") ClusterId cluster, @PathParam("owner") OwnerName name) {
        return json(cluster, owners.get(cluster, name));
    }

    @PUT
    @Path("{owner}")
    @Needs(Role.USER)
    @Doc("Start or renew an owner's lease")
    public CompletableFuture<Outcome<OwnerJson>> putOwner(
            @Context ChangeContext change, @PathParam("owner") OwnerName name, OwnerBody body) {
        return Outcome.of(owners.put(change, name, body.lease()), owner -> json(change.cluster(), owner));
    }

    @DELETE
    @Path("{owner}")
    @Needs(Role.USER)
    @Doc("Detach all of an owner's attachments")
    public CompletableFuture<Outcome<OwnerJson>> releaseOwner(
            @Context ChangeContext change, @PathParam("owner") OwnerName name) {
        return Outcome.of(owners.delete(change, name), owner -> json(change.cluster(), owner));
    }

    private OwnerJson json(ClusterId cluster, OwnerView owner) {
        return OwnerJson.of(owner, traces.owner(cluster, owner.name()));
    }
}
