package berth.api.resources;

import berth.api.access.Role;
import berth.api.answers.CapacityJson;
import berth.api.answers.ForeignVolumeJson;
import berth.api.answers.ListJson;
import berth.api.answers.PluginJson;
import berth.api.json.Doc;
import berth.api.route.Needs;
import berth.api.route.Paging;
import berth.api.service.Services;
import berth.api.service.cluster.PluginOperations;
import berth.api.service.lookup.TraceLinks;
import berth.model.csi.Segments;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.text.InvalidInputException;
import berth.workflows.plugin.rules.PluginView;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Plugins. */
@Path("/v1/clusters/{cluster}/plugins")
@Produces(MediaType.APPLICATION_JSON)
public final class PluginsResource {
    private final PluginOperations plugins;
    private final TraceLinks traces;

    PluginsResource(Services services) {
        plugins = services.plugins();
        traces = services.traces();
    }

    @GET
    @Needs(Role.READER)
    @Doc("List plugins")
    public ListJson<PluginJson> listPlugins(@PathParam("cluster") ClusterId cluster, @Context Paging paging) {
        return ListJson.of(plugins.list(cluster, paging.limit(), paging.after()), plugin -> json(cluster, plugin));
    }

    @GET
    @Path("{plugin}")
    @Needs(Role.READER)
    @Doc("Read a plugin")
    public PluginJson getPlugin(@PathParam("cluster") ClusterId cluster, @PathParam("plugin") PluginName name) {
        return json(cluster, plugins.get(cluster, name));
    }

    @GET
    @Path("{plugin}/capacity")
    @Needs(Role.READER)
    @Doc("Ask a driver how much room it has")
    public CapacityJson getCapacity(
            @PathParam("cluster") ClusterId cluster,
            @PathParam("plugin") PluginName name,
            @QueryParam("parameter") @Doc("KEY=VALUE, as for a new volume.") List<String> parameters,
            @QueryParam("topology") @Doc("KEY=VALUE, such as zone=a.") List<String> topology) {
        return CapacityJson.of(plugins.capacity(
                cluster, name, pairs(parameters, "parameter"), new Segments(pairs(topology, "topology"))));
    }

    @GET
    @Path("{plugin}/volumes")
    @Needs(Role.READER)
    @Doc("List the driver's volumes that berth does not know yet")
    public ListJson<ForeignVolumeJson> listForeignVolumes(
            @PathParam("cluster") ClusterId cluster, @PathParam("plugin") PluginName name, @Context Paging paging) {
        return ListJson.of(
                plugins.foreignVolumes(cluster, name, paging.limit(), paging.after()), ForeignVolumeJson::of);
    }

    private static Map<String, String> pairs(List<String> texts, String field) {
        Map<String, String> pairs = new TreeMap<>();
        for (String text : texts) {
            int equals = text.indexOf('=');
            if (equals < 1 || pairs.put(text.substring(0, equals), text.substring(equals + 1)) != null) {
                throw new InvalidInputException(field + " " + InvalidInputException.quote(text)
                        + " has no key of its own. Write it like " + field + "=KEY=VALUE, each key once.");
            }
        }
        return pairs;
    }

    private PluginJson json(ClusterId cluster, PluginView plugin) {
        return PluginJson.of(plugin, traces.plugin(cluster, plugin.name()));
    }
}
