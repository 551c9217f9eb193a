package berth.cli.dev;

import berth.api.ApiServer;
import berth.api.server.ApiSettings;
import berth.api.service.Services;
import berth.cli.dev.PortOptions.Ports;
import berth.cli.server.Lifetime;
import berth.cli.server.LocalPluginCommand;
import berth.cli.server.MetricsEndpoint;
import berth.cli.server.ServerDefaults;
import berth.cli.temporal.Retention;
import berth.cli.temporal.TemporalBinary;
import berth.cli.temporal.TemporalProcess;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiOptions;
import berth.client.rest.ApiRoute;
import berth.io.SecretKeys;
import berth.io.StartupException;
import berth.localcsi.LocalPlugin;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.cluster.PluginJson;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import berth.worker.ClusterWorker;
import berth.worker.NodeWorker;
import berth.worker.SdkMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;

/** All of berth in this JVM, beside a Temporal server of its own. */
final class DevStack {
    static final String CLUSTER = "default";
    static final String PLUGIN = "local";
    static final List<String> NODES = List.of("node-1", "node-2");

    private static final String NAMESPACE = "default";
    private static final Duration READY_LIMIT = Duration.ofSeconds(90);

    private final Lifetime lifetime;
    private final DevFolder folder;
    private final Ports ports;
    private final TemporalProcess temporal;
    private final ApiClient api;
    private final List<LocalPlugin> plugins = new ArrayList<>();

    private DevStack(Lifetime lifetime, DevFolder folder, Ports ports, TemporalProcess temporal) {
        this.lifetime = lifetime;
        this.folder = folder;
        this.ports = ports;
        this.temporal = temporal;
        this.api = CommandLine.populateCommand(new ApiOptions(), "--api", apiUrl(), "--cluster", CLUSTER)
                .connect();
    }

    /** Returns once a volume can be attached. {@code lifetime} stops it all. */
    static DevStack start(Lifetime lifetime, DevFolder folder, Ports ports) throws InterruptedException {
        Path binary = TemporalBinary.find();
        TemporalProcess temporal = lifetime.start(() -> TemporalProcess.start(
                binary, folder.root(), ports.temporal().port(), ports.ui().port()));
        lifetime.stopOn(temporal.failure());
        DevStack stack = new DevStack(lifetime, folder, ports, temporal);
        stack.startBerth();
        stack.awaitReady();
        return stack;
    }

    private void startBerth() throws InterruptedException {
        for (String node : NODES) {
            plugins.add(lifetime.start(() -> LocalPluginCommand.start(folder.socketOf(node), folder.storage(), node)));
        }
        SecretKeys keys = folder.secretKeys();
        PrometheusMeterRegistry metrics = MetricsEndpoint.newRegistry();

        temporal.awaitListening();
        TemporalSettings settings = new TemporalSettings(ports.temporal().toString(), NAMESPACE, null, null);
        TemporalConnection connection =
                lifetime.start(() -> SdkMetrics.connect(settings, metrics, new ClusterId(CLUSTER)));
        Retention.raise(connection.service(), NAMESPACE);
        startWorkers(connection, keys, metrics);

        Services services = lifetime.start(() -> Services.start(connection, keys, URI.create(uiUrl())));
        lifetime.start(
                () -> ApiServer.start(new ApiSettings(ports.api().resolve(), null, null, null), services, metrics));
    }

    private void startWorkers(TemporalConnection connection, SecretKeys keys, MeterRegistry metrics) {
        ClusterId cluster = new ClusterId(CLUSTER);
        PluginName plugin = new PluginName(PLUGIN);
        ClusterWorker.Settings clusterSettings = new ClusterWorker.Settings(
                cluster,
                Map.of(plugin, folder.socketOf(NODES.get(0))),
                Set.of(),
                null,
                ServerDefaults.RPC_TIMEOUT,
                null,
                List.of(),
                false,
                ServerDefaults.PROBE_INTERVAL,
                folder.secrets(),
                keys);
        lifetime.stopOn(lifetime.start(() -> ClusterWorker.start(clusterSettings, connection, metrics))
                .failure());
        for (String node : NODES) {
            NodeWorker.Settings settings = new NodeWorker.Settings(
                    cluster,
                    new NodeId(node),
                    folder.dataOf(node),
                    Map.of(plugin, folder.socketOf(node)),
                    Set.of(),
                    null,
                    ServerDefaults.BOOT_ID_FILE,
                    ServerDefaults.PROBE_INTERVAL,
                    folder.secrets(),
                    keys,
                    ServerDefaults.STATS_INTERVAL);
            lifetime.stopOn(lifetime.start(() -> NodeWorker.start(settings, connection, metrics))
                    .failure());
        }
    }

    private void awaitReady() throws InterruptedException {
        long deadline = System.nanoTime() + READY_LIMIT.toNanos();
        while (!isReady()) {
            Thread.sleep(50);
            lifetime.requireRunning();
            if (System.nanoTime() > deadline) {
                throw new StartupException("The nodes were not ready in 90 s. Run again with --log-level info.");
            }
        }
    }

    private boolean isReady() {
        try {
            PluginJson.Controller controller = api.get(ApiRoute.plugin(PLUGIN)).controller();
            return controller != null
                    && controller.healthy()
                    && NODES.stream().map(node -> api.get(ApiRoute.node(node))).allMatch(DevStack::hasHealthyPlugin);
        } catch (ApiException notYet) {
            return false;
        }
    }

    private static boolean hasHealthyPlugin(NodeJson node) {
        return node.plugins().stream().anyMatch(NodeJson.Plugin::healthy);
    }

    ApiClient api() {
        return api;
    }

    String apiUrl() {
        return "http://" + ports.api();
    }

    String uiUrl() {
        return "http://" + ports.ui();
    }

    String howVolumesAppear() {
        return LocalPluginCommand.howVolumesAppear(plugins.get(0));
    }

    /** Says where everything is, and serves until a signal. */
    void serve(PrintWriter out) throws InterruptedException {
        String flag = ports.api().equals(ServerDefaults.API) ? "" : " --api " + apiUrl();
        out.println("berth is ready, with nodes node-1 and node-2. " + howVolumesAppear());
        out.println();
        out.println("  API and console      " + apiUrl());
        out.println("  Temporal web UI      " + uiUrl());
        out.println("  State and volumes    " + folder.root());
        out.println();
        out.println("Try:");
        out.println("  curl -X PUT " + apiUrl() + "/v1/clusters/default/volumes/db"
                + " -H 'Content-Type: application/json' -d '{\"plugin\": \"local\"}'");
        out.println("  berth attach db --node node-1" + flag);
        out.println();
        out.println("Ctrl-C stops it.");
        out.flush();
        lifetime.serve();
    }
}
