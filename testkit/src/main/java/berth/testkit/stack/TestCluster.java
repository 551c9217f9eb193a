package berth.testkit.stack;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Starts the workers of one berth cluster. They come up side by side; {@link #awaitReady} waits for them all. */
public final class TestCluster {
    private final Stack stack;
    private final String name;
    private final RawRestClient api;
    private final Queue<Runnable> readiness = new ConcurrentLinkedQueue<>();

    TestCluster(Stack stack, String name) {
        this.stack = stack;
        this.name = name;
        this.api = stack.api().cluster(name);
    }

    public String name() {
        return name;
    }

    /** A client whose paths are under this cluster. */
    public RawRestClient api() {
        return api;
    }

    /** Starts {@code berth worker cluster} with these drivers' controllers. */
    public Daemon startWorker(List<StrictDriver> controllers, String... flags) {
        return startWorker(Map.of(), controllers, flags);
    }

    public Daemon startWorker(Map<String, String> environment, List<StrictDriver> controllers, String... flags) {
        List<String> wrapper = new ArrayList<>(List.of("env"));
        environment.forEach((variable, value) -> wrapper.add(variable + "=" + value));
        List<String> arguments = workerArguments("cluster", stack.temporalAddress(), flags);
        controllers.forEach(driver -> arguments.add(
                "--controller=" + driver.name() + "=" + driver.controller().endpoint()));
        Daemon worker = stack.start(name + "-cluster", wrapper, arguments);
        controllers.forEach(driver ->
                readiness.add(() -> api.await("/plugins/" + driver.name(), "controller " + driver.name(), plugin -> {
                    worker.requireAlive();
                    return plugin.at("controller/healthy").asBoolean();
                })));
        return worker;
    }

    /** Starts {@code berth worker node} with these drivers' node plugins. */
    public TestNode startNode(String node, List<StrictDriver> plugins, String... flags) {
        return startNode(node, plugins, List.of(), stack.temporalAddress(), flags);
    }

    /** The same behind a wrapper command, such as one that enters a network namespace. */
    public TestNode startNode(
            String node, List<StrictDriver> plugins, List<String> wrapper, String temporal, String... flags) {
        Path folder = Folders.create(folderOf(node));
        List<String> arguments = workerArguments("node", temporal, flags);
        arguments.add("--node=" + node);
        arguments.add("--data-dir=" + TestNode.dataDir(folder));
        arguments.add("--boot-id-file=" + TestNode.newBootId(folder));
        plugins.forEach(driver -> arguments.add(
                "--plugin=" + driver.name() + "=" + driver.node(node).endpoint()));
        Daemon worker = stack.start(name + "-" + node, wrapper, arguments);
        TestNode machine = new TestNode(node, folder, plugins, List.copyOf(arguments), worker, api);
        readiness.add(machine::awaitReady);
        return machine;
    }

    /** Where a node's data folder is, or will be. */
    public Path dataDir(String node) {
        return TestNode.dataDir(folderOf(node));
    }

    private Path folderOf(String node) {
        return stack.folder().resolve(name).resolve(node);
    }

    /** Waits for the workers that were started since the last call. */
    public TestCluster awaitReady() {
        stack.awaitApi();
        for (Runnable check = readiness.poll(); check != null; check = readiness.poll()) {
            check.run();
        }
        return this;
    }

    private List<String> workerArguments(String kind, String temporal, String... flags) {
        List<String> arguments = new ArrayList<>(List.of(
                "worker",
                kind,
                "--cluster=" + name,
                "--temporal=" + temporal,
                "--secret-key-file=" + stack.keyFile(),
                "--secrets-dir=" + stack.secretsDir()));
        arguments.addAll(List.of(flags));
        return arguments;
    }
}
