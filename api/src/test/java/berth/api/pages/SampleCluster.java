package berth.api.pages;

import berth.api.mapping.ClusterAnswers;
import berth.api.mapping.RecoveryAnswers;
import berth.api.mapping.VolumeAnswers;
import berth.api.resources.PageParams;
import berth.api.testing.SampleViews;
import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.cluster.PluginJson;
import berth.model.rest.common.ListJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.VolumeJson;
import berth.workflows.volume.view.AttachmentView;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The lists that the status page reads, in the API's own records. Cluster "default" is in trouble, "quiet" is not. */
@Path("/v1/clusters")
@Produces(MediaType.APPLICATION_JSON)
public final class SampleCluster {
    static final String TRACE = "http://127.0.0.1:8233/namespaces/default/workflows/volume";

    volatile boolean temporalAway;

    @GET
    @RolesAllowed("reader")
    public ListJson<ClusterJson> clusters(@BeanParam PageParams page) {
        if (temporalAway) {
            throw ProblemCode.UNAVAILABLE.refusal("Temporal does not answer.");
        }
        return page.slice(
                () -> List.of("default", "quiet"),
                name -> RecoveryAnswers.listed(new ClusterId(name), Optional.empty()));
    }

    @GET
    @Path("{cluster}/attachments")
    @RolesAllowed("reader")
    public ListJson<AttachmentJson> attachments(
            @PathParam("cluster") String cluster,
            @QueryParam("state") AttachmentView.State state,
            @BeanParam PageParams page) {
        List<AttachmentView> found = SampleViews.ATTACHMENTS.stream()
                .filter(each -> cluster.equals("default") && each.state() == state)
                .toList();
        return page.slice(() -> found, each -> VolumeAnswers.attachment(each, TRACE));
    }

    @GET
    @Path("{cluster}/nodes")
    @RolesAllowed("reader")
    public ListJson<NodeJson> nodes(@BeanParam PageParams page) {
        return page.slice(() -> SampleViews.NODES, node -> ClusterAnswers.node(node, "javascript:alert(1)"));
    }

    @GET
    @Path("{cluster}/plugins")
    @RolesAllowed("reader")
    public ListJson<PluginJson> plugins(@BeanParam PageParams page) {
        return page.slice(() -> SampleViews.PLUGINS, plugin -> ClusterAnswers.plugin(plugin, TRACE));
    }

    @GET
    @Path("{cluster}/volumes")
    @RolesAllowed("reader")
    public ListJson<VolumeJson> volumes(@BeanParam PageParams page) {
        Stream<String> ids = Stream.concat(
                Stream.of("assets", "logs[0]", "orders-db"),
                IntStream.range(0, 100).mapToObj(n -> "scratch-" + n));
        return page.slice(ids::toList, id -> VolumeAnswers.volume(SampleViews.volume(id), TRACE));
    }
}
