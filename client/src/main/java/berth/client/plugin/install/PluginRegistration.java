package berth.client.plugin.install;

import berth.client.plugin.install.recipe.ProcessRole;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** The cluster's half of an install, once the driver answers: the workers' reports, the settings and the class. */
final class PluginRegistration {
    private final ApiClient api;
    private final InstallPlan plan;
    private final HostWorkers workers;
    private final Consumer<String> warn;
    private final WorkerReports reports;
    private final RecipeDefaults defaults;

    PluginRegistration(
            ApiClient api, InstallPlan plan, HostWorkers workers, Consumer<String> say, Consumer<String> warn) {
        this.api = api;
        this.plan = plan;
        this.workers = workers;
        this.warn = warn;
        this.reports = new WorkerReports(api, plan.layout().name());
        this.defaults = new RecipeDefaults(api, plan, say, warn);
    }

    /** Returns what it was still waiting for when time ran out; empty if all is done. */
    Optional<String> run(Poller poller) {
        // The settings are stored as early as they can be, since volumes can be made from the first report on.
        Optional<String> waiting = poller.until(reports::unknownProblem)
                .or(() -> defaults.applySettings() ? Optional.empty() : Optional.of("Its settings are being stored."))
                .or(() -> awaitNode(poller))
                .or(() -> awaitController(poller));
        if (waiting.isEmpty()) {
            defaults.createClass();
        }
        return waiting;
    }

    private Optional<String> awaitNode(Poller poller) {
        return plan.servesNode() && workers.node()
                ? poller.until(() -> reports.nodeProblem(workers.nodeName()))
                : Optional.empty();
    }

    private Optional<String> awaitController(Poller poller) {
        boolean runsHere = plan.has(ProcessRole.CONTROLLER) || (plan.has(ProcessRole.PLUGIN) && hasBothServices());
        boolean exists =
                runsHere || plan.recipe().processes().stream().anyMatch(each -> each.role() == ProcessRole.CONTROLLER);
        if (!exists || plan.isNodeOnly() || isNodeLocal()) {
            return Optional.empty();
        }
        if (runsHere && workers.cluster()) {
            return poller.until(reports::controllerProblem);
        }
        reports.controllerProblem()
                .ifPresent(problem -> warn.accept(problem + " Install the plugin on a cluster worker's host too."));
        return Optional.empty();
    }

    private boolean hasBothServices() {
        Path socket = plan.layout().socket(ProcessRole.PLUGIN);
        return workers.host().probe().get().controllerProblem(socket).isEmpty();
    }

    private boolean isNodeLocal() {
        return api.find(ApiRoute.pluginSettings(plan.layout().name()))
                .filter(settings -> Boolean.TRUE.equals(settings.nodeLocal()))
                .isPresent();
    }
}
