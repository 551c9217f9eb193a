package berth.api.resources;

import berth.api.mapping.StatusAnswers;
import berth.api.mapping.UpkeepMapping;
import berth.api.service.lookup.TraceLinks;
import berth.api.service.status.ClusterStatus;
import berth.api.service.status.VolumeSearch;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.rest.cluster.StatusJson;
import berth.model.rest.common.ListJson;
import berth.model.rest.volume.SearchJson;
import berth.model.rest.volume.UsageJson;
import berth.model.rest.volume.VolumeOverviewJson;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the console shows. All callers share its reads, so its answers may be a few seconds old. */
@Path("/v1/clusters/{cluster}")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Status")
public final class StatusResource {
    private final ClusterStatus status;
    private final TraceLinks traces;

    public StatusResource(ClusterStatus status, TraceLinks traces) {
        this.status = status;
        this.traces = traces;
    }

    @GET
    @Path("status")
    @RolesAllowed("reader")
    @Operation(summary = "Tell whether a cluster is well, and list all its problems")
    public StatusJson getStatus(@PathParam("cluster") ClusterId cluster) {
        return StatusAnswers.status(status.of(cluster), traces.of(cluster));
    }

    @GET
    @Path("usage")
    @RolesAllowed("reader")
    @Operation(summary = "List how full the mounted volumes were at their nodes' last readings")
    public ListJson<UsageJson> listUsage(@PathParam("cluster") ClusterId cluster, @BeanParam PageParams page) {
        return page.sliceOwn(() -> status.usage(cluster), UpkeepMapping::usage);
    }

    @GET
    @Path("search")
    @RolesAllowed("reader")
    @Operation(summary = "Search all volumes; a large cluster's index may be a minute old")
    public SearchJson searchVolumes(
            @PathParam("cluster") ClusterId cluster,
            @QueryParam("text")
                    @Parameter(description = "Part of the ID, or of a label's KEY=VALUE, in any letter case.")
                    @Nullable
                    String text,
            @QueryParam("label") @Parameter(description = "KEY=VALUE. Only those with all of these labels.")
                    List<String> labels,
            @QueryParam("node") @Parameter(description = "Only those with an attachment on this node.") @Nullable
                    NodeId node,
            @QueryParam("plugin") @Parameter(description = "Only those of this plugin.") @Nullable PluginName plugin,
            @QueryParam("state") @Parameter(description = "Only those in this state.")
                    VolumeSearch.@Nullable Standing state,
            @BeanParam PageParams page) {
        List<SearchJson.Match> matches = status.search(
                cluster,
                new VolumeSearch(text == null ? "" : text, QueryPairs.parse(labels, "label"), node, plugin, state));
        ListJson<SearchJson.Match> part = page.sliceOwn(() -> matches, match -> match);
        return new SearchJson(part.items(), part.next(), matches.size());
    }

    @GET
    @Path("volumes/{volume}/overview")
    @RolesAllowed("reader")
    @Operation(summary = "Read a volume with its calls, its usage and its snapshots")
    public VolumeOverviewJson getOverview(@PathParam("cluster") ClusterId cluster, @PathParam("volume") VolumeId id) {
        return StatusAnswers.overview(status.overview(cluster, id), traces.of(cluster));
    }
}
