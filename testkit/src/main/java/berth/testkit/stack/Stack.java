package berth.testkit.stack;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.MountPoints;
import berth.testkit.os.Mounter;
import berth.testkit.os.Ports;
import berth.testkit.rpc.Breach;
import berth.testkit.rpc.DriverFeature;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A berth installation made of real processes in a temporary folder: Temporal and the API, to which a test adds
 * drivers and clusters. Closing it leaves no process and no mount, and no file unless {@link #keepEvidence} was called.
 */
public final class Stack implements AutoCloseable {
    private final Path launcher;
    private final Path folder = Folders.temporary("berth-");
    private final Path logs = Folders.create(folder.resolve("logs"));
    private final Mounter mounter = Mounter.bestIn(folder);
    private final String listen = "127.0.0.1:" + Ports.free();
    private final RawRestClient api = new RawRestClient("http://" + listen);
    private final List<Daemon> daemons = new ArrayList<>();

    @SuppressWarnings("ThreadLocalUsage") // Each stack has its own scopes.
    private final ThreadLocal<List<Daemon>> scope = ThreadLocal.withInitial(ArrayList::new);

    private final List<StrictDriver> drivers = new ArrayList<>();
    private final TemporalServer temporal;
    private final @Nullable DelayedLink link;
    private final Daemon apiProcess;
    private Consumer<TemporalServer> onClose = server -> {};
    private boolean keep;
    private boolean closed;

    /**
     * What sets its Temporal apart.
     *
     * @param settings of its dynamic configuration
     * @param distant berth reaches it through a {@link DelayedLink}
     */
    public record Temporal(Path binary, List<String> settings, boolean distant) {}

    private Stack(Path launcher, Temporal server, String... apiFlags) {
        this.launcher = launcher;
        temporal = new TemporalServer(
                server.binary(), folder.resolve("temporal.db"), logs.resolve("temporal.log"), server.settings());
        link = server.distant() ? new DelayedLink(temporal.port()) : null;
        Folders.write(keyFile(), newKey() + "\n");
        List<String> command = new ArrayList<>(List.of(
                launcher.toString(),
                "api",
                "--listen=" + listen,
                "--temporal=" + temporalAddress(),
                "--secret-key-file=" + keyFile()));
        command.addAll(List.of(apiFlags));
        apiProcess = new Daemon("api", command, logs.resolve("api.log"));
        daemons.addAll(List.of(temporal.process(), apiProcess));
    }

    /** Returns once Temporal listens. The API may still be starting, so that workers can start beside it. */
    public static Stack start(Path launcher, Path temporalBinary, String... apiFlags) {
        return start(launcher, new Temporal(temporalBinary, List.of(), false), apiFlags);
    }

    public static Stack start(Path launcher, Temporal temporal, String... apiFlags) {
        Stack stack = new Stack(launcher.toAbsolutePath(), temporal, apiFlags);
        Runtime.getRuntime().addShutdownHook(new Thread(stack::close, "stack-cleanup"));
        stack.temporal.start();
        stack.apiProcess.start();
        return stack;
    }

    /** A line for the secret key file. */
    public static String newKey() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return Base64.getEncoder().encodeToString(key);
    }

    public Path folder() {
        return folder;
    }

    public Path logs() {
        return logs;
    }

    public Path launcher() {
        return launcher;
    }

    /** The secret key file of the API and of every worker. */
    public Path keyFile() {
        return folder.resolve("secret.key");
    }

    /** The {@code --secrets-dir} of every worker. */
    public Path secretsDir() {
        return Folders.create(folder.resolve("secrets"));
    }

    public TemporalServer temporal() {
        return temporal;
    }

    /** Where berth's processes find it. */
    public String temporalAddress() {
        return link == null ? temporal.address() : link.address();
    }

    public DelayedLink link() {
        return Objects.requireNonNull(link, "Its Temporal is not distant");
    }

    public Daemon apiProcess() {
        return apiProcess;
    }

    public RawRestClient api() {
        return api;
    }

    public Stack awaitApi() {
        api.await("/healthz", "the API to be healthy", answer -> {
            apiProcess.requireAlive();
            return answer.status() == 200;
        });
        return this;
    }

    /** Starts a further API process, and returns a client for it once it is healthy. */
    public RawRestClient startApi(String name) {
        String address = "127.0.0.1:" + Ports.free();
        start(
                name,
                List.of(
                        "api",
                        "--listen=" + address,
                        "--temporal=" + temporalAddress(),
                        "--secret-key-file=" + keyFile()));
        RawRestClient client = new RawRestClient("http://" + address);
        client.await("/healthz", name + " to be healthy", answer -> answer.status() == 200);
        return client;
    }

    public TestCluster cluster(String name) {
        return new TestCluster(this, name);
    }

    /** A driver that makes bind mounts where it may, and symbolic links otherwise. */
    public StrictDriver driver(String name, Set<DriverFeature> features) {
        return driver(name, features, mounter);
    }

    public synchronized StrictDriver driver(String name, Set<DriverFeature> features, Mounter way) {
        StrictDriver driver = new StrictDriver(name, folder.resolve("csi" + drivers.size()), features, way);
        drivers.add(driver);
        return driver;
    }

    /** Starts {@code berth} with these arguments, as a process that ends with the stack. */
    public Daemon start(String name, List<String> arguments) {
        return start(name, List.of(), arguments);
    }

    Daemon start(String name, List<String> wrapper, List<String> arguments) {
        List<String> command = new ArrayList<>(wrapper);
        command.add(launcher.toString());
        command.addAll(arguments);
        return startProgram(name, command);
    }

    /** Starts any program, such as a workload, as a process that ends with the stack. */
    public synchronized Daemon startProgram(String name, List<String> command) {
        if (closed) {
            throw new IllegalStateException("The stack is closed");
        }
        Daemon daemon = new Daemon(name, command, logs.resolve(daemons.size() + "-" + name + ".log"));
        daemons.add(daemon);
        scope.get().add(daemon);
        return daemon.start();
    }

    /** Returns an action that ends the processes which this thread starts from now on. Scopes nest. */
    public Runnable openScope() {
        List<Daemon> outer = scope.get();
        List<Daemon> started = new ArrayList<>();
        scope.set(started);
        return () -> {
            scope.set(outer);
            started.forEach(Daemon::retire);
        };
    }

    /** The log of each process that it has started. */
    public List<Path> logFiles() {
        return Folders.walk(logs).stream()
                .filter(file -> file.toString().endsWith(".log"))
                .toList();
    }

    /** The breaches that any of its drivers has seen. */
    public synchronized List<Breach> breaches() {
        return drivers.stream().flatMap(driver -> driver.breaches().stream()).toList();
    }

    /** Keeps the logs, the drivers' calls and Temporal's database after the stack closes, and returns where. */
    public synchronized Path keepEvidence() {
        if (closed && !keep) {
            // An interrupted run fails after its clean-up, when there is nothing left to keep.
            return folder;
        }
        keep = true;
        for (int i = 0; i < drivers.size(); i++) {
            StrictDriver driver = drivers.get(i);
            String text = Stream.concat(driver.breaches().stream(), driver.calls().stream())
                    .map(Object::toString)
                    .collect(Collectors.joining("\n", "", "\n"));
            Folders.write(logs.resolve("csi" + i + "-" + driver.name() + ".calls"), text);
        }
        return folder;
    }

    /** Runs the action when the stack closes, after berth's processes have ended and before Temporal does. */
    public synchronized void onClose(Consumer<TemporalServer> action) {
        onClose = action;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        daemons.stream().filter(daemon -> !daemon.equals(temporal.process())).forEach(Daemon::retire);
        try {
            onClose.accept(temporal);
        } finally {
            cleanUp();
        }
    }

    private void cleanUp() {
        temporal.process().retire();
        Optional.ofNullable(link).ifPresent(DelayedLink::close);
        if (keep) {
            keepEvidence();
        }
        drivers.forEach(StrictDriver::close);
        MountPoints.under(folder).forEach(MountPoints::unmount);
        if (!keep) {
            Folders.delete(folder);
        }
    }
}
