package berth.api.pages;

import berth.api.access.Role;
import berth.api.answers.AttachmentJson;
import berth.api.answers.ClusterJson;
import berth.api.answers.ListJson;
import berth.api.answers.NodeJson;
import berth.api.answers.PluginJson;
import berth.api.answers.VolumeJson;
import berth.api.route.Needs;
import berth.api.route.Paging;
import berth.api.testing.Samples;
import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.workflows.volume.view.AttachmentView;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The lists that the status page reads, in the API's own records. Cluster "default" is in trouble, "quiet" is not. */
@Path("/v1/clusters")
@Produces(MediaType.APPLICATION_JSON)
public final class SampleCluster {
    static final String TRACE = "http://127.0.0.1:8233/namespaces/default/workflows/volume";

    volatile boolean temporalAway;

    @GET
    @Needs(Role.READER)
    public ListJson<ClusterJson> clusters(@Context Paging paging) {
        if (temporalAway) {
            throw ProblemCode.UNAVAILABLE.refusal("Temporal does not answer.");
        }
        return ListJson.of(paging.cut(List.of("default", "quiet")), name -> new ClusterJson(new ClusterId(name)));
    }

    @GET
    @Path("{cluster}/attachments")
    @Needs(Role.READER)
    public ListJson<AttachmentJson> attachments(
            @PathParam("cluster") String cluster,
            @QueryParam("state") AttachmentView.State state,
            @Context Paging paging) {
        List<AttachmentView> found = Samples.ATTACHMENTS.stream()
                .filter(each -> cluster.equals("default") && each.state() == state)
                .toList();
        return ListJson.of(paging.cut(found), each -> AttachmentJson.of(each, TRACE));
    }

    @GET
    @Path("{cluster}/nodes")
    @Needs(Role.READER)
    public ListJson<NodeJson> nodes(@Context Paging paging) {
        return ListJson.of(paging.cut(Samples.NODES), node -> NodeJson.of(node, "javascript:alert(1)"));
    }

    @GET
    @Path("{cluster}/plugins")
    @Needs(Role.READER)
    public ListJson<PluginJson> plugins(@Context Paging paging) {
        return ListJson.of(paging.cut(Samples.PLUGINS), plugin -> PluginJson.of(plugin, TRACE));
    }

    @GET
    @Path("{cluster}/volumes")
    @Needs(Role.READER)
    public ListJson<VolumeJson> volumes(@Context Paging paging) {
        Stream<String> ids = Stream.concat(
                Stream.of("assets", "logs[0]", "orders-db"),
                IntStream.range(0, 100).mapToObj(n -> "scratch-" + n));
        return ListJson.of(paging.cut(ids.toList()), id -> VolumeJson.of(Samples.volume(id), TRACE));
    }
}
