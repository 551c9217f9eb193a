package berth.cli.server;

import berth.cli.config.Address;
import berth.cli.config.Parsers;
import berth.cli.config.PluginEndpoint;
import berth.io.StartupException;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import berth.temporal.TemporalConnection;
import berth.worker.SdkMetrics;
import berth.worker.WorkerRuntime;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that both kinds of worker take, and the start-up that they share. */
final class WorkerOptions {
    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            converter = Parsers.Name.class,
            description = "The berth cluster (${DEFAULT-VALUE}).")
    private String cluster = "default";

    @Option(
            names = "--probe-interval",
            paramLabel = "DURATION",
            converter = Parsers.PositiveDuration.class,
            description = "How often a healthy plugin is probed (10s).")
    private Duration probeInterval = ServerDefaults.PROBE_INTERVAL;

    @Option(
            names = "--secrets-dir",
            paramLabel = "FOLDER",
            description = "Where a volume's secretsRef is looked up: a folder for each, a file for each key.")
    private @Nullable Path secretsDir;

    @Option(
            names = "--plugins-dir",
            paramLabel = "FOLDER",
            description =
                    "Where plugins are found as they come: NAME/csi.sock, or NAME/node.sock and NAME/controller.sock.")
    private @Nullable Path pluginsDir;

    @Option(
            names = "--metrics-listen",
            paramLabel = "HOST:PORT",
            converter = Address.Parser.class,
            description = "Serve Prometheus metrics at /metrics. Without it, a worker opens no port.")
    private @Nullable Address metricsListen;

    ClusterId cluster() {
        return new ClusterId(cluster);
    }

    Duration probeInterval() {
        return probeInterval;
    }

    /** The folder need not exist yet: a secrets agent may make it later, and it is read at each attempt. */
    @Nullable
    Path secretsDir() {
        return requireNoFile(secretsDir, "--secrets-dir", "secrets");
    }

    @Nullable
    Path pluginsDir() {
        return requireNoFile(pluginsDir, "--plugins-dir", "plugins");
    }

    private static @Nullable Path requireNoFile(@Nullable Path folder, String flag, String contents) {
        if (folder != null && Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new StartupException(flag + " " + folder + " is a file. Name the folder of " + contents + ".");
        }
        return folder;
    }

    /** Runs a worker until a signal comes or the worker fails. */
    void serve(TemporalOptions temporal, BiFunction<TemporalConnection, MeterRegistry, WorkerRuntime> worker)
            throws InterruptedException {
        Address address = metricsListen;
        try (Lifetime lifetime = Lifetime.untilSignal()) {
            MeterRegistry registry = address == null
                    ? new CompositeMeterRegistry() // With nothing added to it, it records nothing.
                    : lifetime.start(() -> MetricsEndpoint.start(address)).registry();
            TemporalConnection connection = lifetime.start(() -> address == null
                    ? TemporalConnection.open(temporal.settings())
                    : SdkMetrics.connect(temporal.settings(), registry, cluster()));
            lifetime.stopOn(
                    lifetime.start(() -> worker.apply(connection, registry)).failure());
            lifetime.serve();
        }
    }

    static Map<PluginName, Path> sockets(List<PluginEndpoint> endpoints, String flag) {
        Map<PluginName, Path> sockets = new LinkedHashMap<>();
        for (PluginEndpoint endpoint : endpoints) {
            if (sockets.put(new PluginName(endpoint.name()), endpoint.socket()) != null) {
                throw new InvalidInputException(
                        flag + " names plugin " + endpoint.name() + " twice. Give each socket a name of its own.");
            }
        }
        return sockets;
    }

    /** Checks that each name given to {@code flag} is a plugin that {@code declaringFlag} declared. */
    static Set<PluginName> among(List<PluginEndpoint> declared, String declaringFlag, List<String> names, String flag) {
        List<String> known = declared.stream().map(PluginEndpoint::name).toList();
        Set<PluginName> picked = new LinkedHashSet<>();
        for (String name : names) {
            if (!known.contains(name)) {
                throw new InvalidInputException(flag + " " + name + " matches no " + declaringFlag + ". "
                        + (known.isEmpty()
                                ? "Add " + declaringFlag + " " + name + "=ENDPOINT."
                                : Suggestions.hint(name, known)));
            }
            picked.add(new PluginName(name));
        }
        return picked;
    }
}
