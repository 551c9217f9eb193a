package berth.api.resources;

import berth.api.access.Role;
import berth.api.answers.ListJson;
import berth.api.answers.NodeJson;
import berth.api.json.Doc;
import berth.api.route.Needs;
import berth.api.route.Outcome;
import berth.api.route.Paging;
import berth.api.service.Services;
import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.cluster.NodeOperations;
import berth.api.service.lookup.TraceLinks;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.workflows.node.rules.NodeView;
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

/** Nodes. */
@Path("/v1/clusters/{cluster}/nodes")
@Produces(MediaType.APPLICATION_JSON)
public final class NodesResource {
    private final NodeOperations nodes;
    private final TraceLinks traces;

    NodesResource(Services services) {
        nodes = services.nodes();
        traces = services.traces();
    }

    @GET
    @Needs(Role.READER)
    @Doc("List nodes")
    public ListJson<NodeJson> listNodes(@PathParam("cluster") ClusterId cluster, @Context Paging paging) {
        return ListJson.of(nodes.list(cluster, paging.limit(), paging.after()), node -> json(cluster, node));
    }

    @GET
    @Path("{node}")
    @Needs(Role.READER)
    @Doc("Read a node")
    public NodeJson getNode(@PathParam("cluster") ClusterId cluster, @PathParam("node") NodeId node) {
        return json(cluster, nodes.get(cluster, node));
    }

    @DELETE
    @Path("{node}")
    @Needs(Role.ADMIN)
    @Doc("Forget a node that holds nothing, or is fenced")
    public CompletableFuture<Outcome<NodeJson>> deleteNode(@Context ChangeContext change, @PathParam("node") NodeId node) {
        return outcome(change, nodes.delete(change, node));
    }

    @PUT
    @Path("{node}/drain")
    @Needs(Role.ADMIN)
    @Doc("Detach everything on a node, and refuse new attachments")
    public CompletableFuture<Outcome<NodeJson>> drain(@Context ChangeContext change, @PathParam("node") NodeId node) {
        return outcome(change, nodes.drain(change, node));
    }

    @DELETE
    @Path("{node}/drain")
    @Needs(Role.ADMIN)
    @Doc("Let a drained node take attachments again")
    public CompletableFuture<Outcome<NodeJson>> undrain(@Context ChangeContext change, @PathParam("node") NodeId node) {
        return outcome(change, nodes.undrain(change, node));
    }

    @PUT
    @Path("{node}/fence")
    @Needs(Role.ADMIN)
    @Doc("Declare a host off or cut from its storage, and release its attachments without it")
    public CompletableFuture<Outcome<NodeJson>> fence(
            @Context ChangeContext change,
            @PathParam("node") NodeId node,
            @QueryParam("force") @Doc("Even if its worker still answers.") boolean force) {
        return outcome(change, nodes.fence(change, node, force));
    }

    @DELETE
    @Path("{node}/fence")
    @Needs(Role.ADMIN)
    @Doc("Clean up what was left on a fenced host, and lift the fence")
    public CompletableFuture<Outcome<NodeJson>> unfence(@Context ChangeContext change, @PathParam("node") NodeId node) {
        return outcome(change, nodes.unfence(change, node));
    }

    private CompletableFuture<Outcome<NodeJson>> outcome(ChangeContext change, CompletableFuture<ChangeResult<NodeView>> work) {
        return Outcome.of(work, node -> json(change.cluster(), node));
    }

    private NodeJson json(ClusterId cluster, NodeView node) {
        return NodeJson.of(node, traces.node(cluster, node.name()));
    }
}
