package berth.api.resources;

import berth.api.mapping.ClusterAnswers;
import berth.api.service.Services;
import berth.api.service.change.ChangeResult;
import berth.api.service.cluster.NodeOperations;
import berth.api.service.lookup.TraceLinks;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.common.ListJson;
import berth.workflows.node.rules.NodeView;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Nodes. */
@Path("/v1/clusters/{cluster}/nodes")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Nodes")
public final class NodesResource {
    private final NodeOperations nodes;
    private final TraceLinks traces;

    NodesResource(Services services) {
        nodes = services.nodes();
        traces = services.traces();
    }

    @GET
    @RolesAllowed("reader")
    @Operation(summary = "List nodes")
    public ListJson<NodeJson> listNodes(@PathParam("cluster") ClusterId cluster, @BeanParam PageParams page) {
        return page.answer((limit, after) -> nodes.list(cluster, limit, after), node -> json(cluster, node));
    }

    @GET
    @Path("{node}")
    @RolesAllowed("reader")
    @Operation(summary = "Read a node")
    public NodeJson getNode(@PathParam("cluster") ClusterId cluster, @PathParam("node") NodeId node) {
        return json(cluster, nodes.get(cluster, node));
    }

    @DELETE
    @Path("{node}")
    @RolesAllowed("admin")
    @Operation(summary = "Forget a node that holds nothing, or is fenced")
    public CompletionStage<ChangeResult<NodeJson>> deleteNode(
            @BeanParam ChangeParams change, @PathParam("node") NodeId node) {
        return answer(change, nodes.delete(change.context(), node));
    }

    @PUT
    @Path("{node}/drain")
    @RolesAllowed("admin")
    @Operation(summary = "Detach everything on a node, and refuse new attachments")
    public CompletionStage<ChangeResult<NodeJson>> drain(
            @BeanParam ChangeParams change, @PathParam("node") NodeId node) {
        return answer(change, nodes.drain(change.context(), node));
    }

    @DELETE
    @Path("{node}/drain")
    @RolesAllowed("admin")
    @Operation(summary = "Let a drained node take attachments again")
    public CompletionStage<ChangeResult<NodeJson>> undrain(
            @BeanParam ChangeParams change, @PathParam("node") NodeId node) {
        return answer(change, nodes.undrain(change.context(), node));
    }

    @PUT
    @Path("{node}/fence")
    @RolesAllowed("admin")
    @Operation(summary = "Declare a host off or cut from its storage, and release its attachments without it")
    public CompletionStage<ChangeResult<NodeJson>> fence(
            @BeanParam ChangeParams change,
            @PathParam("node") NodeId node,
            @QueryParam("force") @Parameter(description = "Even if its worker still answers.") boolean force) {
        return answer(change, nodes.fence(change.context(), node, force));
    }

    @DELETE
    @Path("{node}/fence")
    @RolesAllowed("admin")
    @Operation(summary = "Clean up what was left on a fenced host, and lift the fence")
    public CompletionStage<ChangeResult<NodeJson>> unfence(
            @BeanParam ChangeParams change, @PathParam("node") NodeId node) {
        return answer(change, nodes.unfence(change.context(), node));
    }

    private CompletionStage<ChangeResult<NodeJson>> answer(
            ChangeParams change, CompletableFuture<ChangeResult<NodeView>> work) {
        return change.answer(work, node -> json(change.cluster(), node));
    }

    private NodeJson json(ClusterId cluster, NodeView node) {
        return ClusterAnswers.node(node, traces.of(cluster).node(node.name()));
    }
}
