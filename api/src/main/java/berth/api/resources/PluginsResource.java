package berth.api.resources;

import berth.api.mapping.ClusterAnswers;
import berth.api.mapping.SettingsMapping;
import berth.api.mapping.UpkeepMapping;
import berth.api.service.Services;
import berth.api.service.change.ChangeResult;
import berth.api.service.cluster.PluginOperations;
import berth.api.service.lookup.TraceLinks;
import berth.model.csi.Segments;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.rest.cluster.CapacityJson;
import berth.model.rest.cluster.ForeignSnapshotJson;
import berth.model.rest.cluster.ForeignVolumeJson;
import berth.model.rest.cluster.PluginJson;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.rest.common.ListJson;
import berth.model.secret.Credentials;
import berth.workflows.plugin.rules.PluginView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Plugins. */
@Path("/v1/clusters/{cluster}/plugins")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Plugins")
public final class PluginsResource {
    private final PluginOperations plugins;
    private final TraceLinks traces;

    PluginsResource(Services services) {
        plugins = services.plugins();
        traces = services.traces();
    }

    @GET
    @RolesAllowed("reader")
    @Operation(summary = "List plugins")
    public ListJson<PluginJson> listPlugins(@PathParam("cluster") ClusterId cluster, @BeanParam PageParams page) {
        return page.answer((limit, after) -> plugins.list(cluster, limit, after), plugin -> json(cluster, plugin));
    }

    @GET
    @Path("{plugin}")
    @RolesAllowed("reader")
    @Operation(summary = "Read a plugin")
    public PluginJson getPlugin(@PathParam("cluster") ClusterId cluster, @PathParam("plugin") PluginName name) {
        return json(cluster, plugins.get(cluster, name));
    }

    @GET
    @Path("{plugin}/settings")
    @RolesAllowed("reader")
    @Operation(summary = "Read a plugin's settings")
    public PluginSettingsJson getSettings(
            @PathParam("cluster") ClusterId cluster, @PathParam("plugin") PluginName name) {
        return SettingsMapping.answer(plugins.settings(cluster, name));
    }

    @PUT
    @Path("{plugin}/settings")
    @RolesAllowed("admin")
    @Operation(summary = "Replace a plugin's settings")
    public CompletionStage<ChangeResult<PluginSettingsJson>> putSettings(
            @BeanParam ChangeParams change, @PathParam("plugin") PluginName name, PluginSettingsJson body) {
        return change.answer(
                plugins.configure(change.context(), name, SettingsMapping.parse(body)), SettingsMapping::answer);
    }

    @GET
    @Path("{plugin}/capacity")
    @RolesAllowed("reader")
    @Operation(summary = "Ask a driver how much room it has")
    public CapacityJson getCapacity(
            @PathParam("cluster") ClusterId cluster,
            @PathParam("plugin") PluginName name,
            @QueryParam("parameter") @Parameter(description = "KEY=VALUE, as for a new volume.")
                    List<String> parameters,
            @QueryParam("topology") @Parameter(description = "KEY=VALUE, such as zone=a.") List<String> topology) {
        return ClusterAnswers.capacity(plugins.capacity(
                cluster,
                name,
                QueryPairs.parse(parameters, "parameter"),
                new Segments(QueryPairs.parse(topology, "topology"))));
    }

    @GET
    @Path("{plugin}/volumes")
    @RolesAllowed("reader")
    @Operation(summary = "List the driver's volumes that berth does not know yet")
    public ListJson<ForeignVolumeJson> listForeignVolumes(
            @PathParam("cluster") ClusterId cluster, @PathParam("plugin") PluginName name, @BeanParam PageParams page) {
        return page.answer(
                (limit, after) -> plugins.foreignVolumes(cluster, name, limit, after), ClusterAnswers::foreignVolume);
    }

    @GET
    @Path("{plugin}/snapshots")
    @RolesAllowed("reader")
    @Operation(summary = "List the driver's snapshots that berth does not know yet")
    public ListJson<ForeignSnapshotJson> listForeignSnapshots(
            @PathParam("cluster") ClusterId cluster,
            @PathParam("plugin") PluginName name,
            @QueryParam("secretsRef")
                    @Parameter(description = "The folder with the secrets that the driver needs for this.")
                    @Nullable
                    String secretsRef,
            @BeanParam PageParams page) {
        return page.answer(
                (limit, after) ->
                        plugins.foreignSnapshots(cluster, name, new Credentials(secretsRef, Map.of()), limit, after),
                UpkeepMapping::foreignSnapshot);
    }

    private PluginJson json(ClusterId cluster, PluginView plugin) {
        return ClusterAnswers.plugin(plugin, traces.of(cluster).plugin(plugin.name()));
    }
}
