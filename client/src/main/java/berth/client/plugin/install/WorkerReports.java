package berth.client.plugin.install;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.cluster.PluginJson;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** What the workers have told the API of a plugin. Each method gives the problem, or nothing if all is well. */
record WorkerReports(ApiClient api, String plugin) {
    Optional<String> nodeProblem(String node) {
        return ask(() -> {
            NodeJson found = api.find(ApiRoute.node(node)).orElse(null);
            if (found == null || found.state().equals(NodeJson.UNREACHABLE)) {
                return Optional.of("The worker of node %s in cluster %s is not running. Start it, or check --node."
                        .formatted(node, api.cluster()));
            }
            NodeJson.Plugin reported = found.plugins().stream()
                    .filter(each -> each.name().equals(plugin))
                    .findFirst()
                    .orElse(null);
            if (reported == null) {
                return Optional.of("Node " + node + " has not reported it. Check its worker's plugins-dir.");
            }
            return reported.healthy()
                    ? Optional.empty()
                    : Optional.of("Node " + node + " reports it as unhealthy. "
                            + Objects.requireNonNullElse(reported.message(), ""));
        });
    }

    Optional<String> controllerProblem() {
        return ask(() -> {
            PluginJson.Controller controller = api.find(ApiRoute.plugin(plugin))
                    .map(PluginJson::controller)
                    .orElse(null);
            if (controller == null) {
                return Optional.of("No cluster worker has reported its controller.");
            }
            return controller.healthy()
                    ? Optional.empty()
                    : Optional.of(
                            "Its controller is not healthy. " + Objects.requireNonNullElse(controller.message(), ""));
        });
    }

    /** Settings and classes are refused until some worker has reported the plugin. */
    Optional<String> unknownProblem() {
        return ask(() -> api.find(ApiRoute.plugin(plugin)).isPresent()
                ? Optional.empty()
                : Optional.of("No worker has reported it. Check that one runs here, with plugins-dir."));
    }

    private static Optional<String> ask(Supplier<Optional<String>> question) {
        try {
            return question.get().map(String::strip);
        } catch (ApiException e) {
            if (!e.isTransient()) {
                throw e;
            }
            return Optional.of(e.getMessage());
        }
    }
}
