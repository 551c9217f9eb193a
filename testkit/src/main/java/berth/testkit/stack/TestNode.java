package berth.testkit.stack;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** One host of a cluster: a node worker, its data folder, its boot ID and its node plugins. */
public final class TestNode {
    private final String name;
    private final Path folder;
    private final List<StrictDriver> drivers;
    private final List<String> arguments;
    private final Daemon worker;
    private final RawRestClient api;

    TestNode(
            String name,
            Path folder,
            List<StrictDriver> drivers,
            List<String> arguments,
            Daemon worker,
            RawRestClient api) {
        this.name = name;
        this.folder = folder;
        this.drivers = drivers;
        this.arguments = arguments;
        this.worker = worker;
        this.api = api;
    }

    static Path dataDir(Path folder) {
        return folder.resolve("data");
    }

    static Path newBootId(Path folder) {
        return Folders.write(folder.resolve("boot-id"), UUID.randomUUID() + "\n");
    }

    public String name() {
        return name;
    }

    public Daemon worker() {
        return worker;
    }

    public Path dataDir() {
        return dataDir(folder);
    }

    /** What follows {@code berth} on the worker's command line. */
    public List<String> arguments() {
        return arguments;
    }

    /** Kills the worker and the node plugins, and drops every mount. */
    public void powerOff() {
        worker.kill();
        for (StrictDriver driver : drivers) {
            driver.node(name).stop();
            driver.admin().loseMounts(name);
        }
    }

    /** As {@link #powerOff}, in a cloud that takes the disks from a host that is off. */
    public void powerOffAndDropDisks() {
        powerOff();
        drivers.forEach(driver -> driver.admin().dropAttachments(name));
    }

    /** Starts the plugins and the worker under a new boot ID, without waiting for them. */
    public void powerOn() {
        newBootId(folder);
        drivers.forEach(driver -> driver.node(name).start());
        worker.start();
    }

    public void reboot() {
        powerOff();
        powerOn();
    }

    /** Waits until the API shows the node as ready, with every plugin healthy. */
    public TestNode awaitReady() {
        api.await("/nodes/" + name, "node " + name + " to be ready", node -> {
            worker.requireAlive();
            long healthy = node.list("plugins").stream()
                    .filter(plugin -> plugin.path("healthy").asBoolean())
                    .count();
            return node.text("state").equals("ready") && healthy == drivers.size();
        });
        return this;
    }
}
