package berth.cli.hosts;

import berth.cli.e2e.Stacks;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.DockerEngine;
import berth.testkit.os.Ports;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** A cluster with the nodes {@code n1} and {@code n2}, and the strict driver as plugin {@code disk}. */
final class HostsStack {
    private static HostsStack running;

    /** A further API process, for a scenario to kill. */
    record SpareApi(Daemon process, String address) {
        SpareApi start() {
            process.start();
            new RawRestClient(address).await("/healthz", "the spare API", answer -> answer.status() == 200);
            return this;
        }
    }

    final Stack stack = Stacks.start();
    final TestCluster cluster = stack.cluster("default");
    final StrictDriver disk = stack.driver("disk", DriverFeature.usual());

    private HostsStack() {}

    static HostsStack get() {
        return running;
    }

    static void start() throws IOException {
        running = new HostsStack();
        // PostgreSQL's user must reach its volume.
        Files.setPosixFilePermissions(running.stack.folder(), PosixFilePermissions.fromString("rwx--x--x"));
        if (DockerEngine.available()) {
            DockerEngine.share(running.stack.folder().resolve(running.cluster.name()));
        }
        List<StrictDriver> drivers = List.of(running.disk);
        running.cluster.startWorker(drivers);
        running.cluster.startNode("n1", drivers);
        running.cluster.startNode("n2", drivers);
        running.cluster.awaitReady();
    }

    String address() {
        return stack.api().base();
    }

    SpareApi spareApi() {
        String listen = "127.0.0.1:" + Ports.free();
        List<String> arguments = List.of(
                "api", "--listen=" + listen, "--temporal=" + stack.temporal().address());
        return new SpareApi(stack.start("spare-api", arguments), "http://" + listen).start();
    }
}
