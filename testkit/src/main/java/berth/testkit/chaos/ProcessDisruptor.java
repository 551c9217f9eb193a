package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.rpc.PluginSocket;
import berth.testkit.stack.Await;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;

/** Kills and freezes processes. Each round is one kill and one other disruption. */
final class ProcessDisruptor {
    /** The processes that belong to no node. */
    record Servers(Daemon temporal, Daemon api, Daemon clusterWorker) {}

    private final Random random;
    private final Tally tally;
    private final Executor background;
    private final ShuffledCycle<Runnable> kills;
    private final ShuffledCycle<Runnable> otherDisruptions;

    ProcessDisruptor(
            Servers servers,
            NodePool nodes,
            StrictDriver driver,
            Operator operator,
            Random random,
            Tally tally,
            Executor background) {

        this.random = random;
        this.tally = tally;
        this.background = background;
        Runnable killNode =
                () -> nodes.withAny(node -> kill("node worker", node.machine().worker()));
        kills = new ShuffledCycle<>(
                random,
                List.of(
                        () -> kill("Temporal", servers.temporal()),
                        () -> kill("API", servers.api()),
                        () -> kill("cluster worker", servers.clusterWorker()),
                        killNode,
                        killNode));
        ShuffledCycle<Daemon> central =
                new ShuffledCycle<>(random, List.of(servers.temporal(), servers.api(), servers.clusterWorker()));

        otherDisruptions = new ShuffledCycle<>(
                random,
                List.of(
                        () -> nodes.withAny(node -> freeze(node.machine().worker(), Duration.ofSeconds(14))),
                        () -> freeze(central.next(), Duration.ofSeconds(5)),
                        () -> restart(driver.controller()),
                        () -> nodes.withAny(node -> restart(driver.node(node.name()))),
                        () -> nodes.withAny(node -> operator.terminateWorkflow(node, upTo(Duration.ofSeconds(3)))),
                        () -> background.execute(operator::audit)));
    }

    void disruptOnce() {
        otherDisruptions.next().run();
        Await.letPass(upTo(Duration.ofMillis(500)));
        kills.next().run();
    }

    private void kill(String kind, Daemon process) {
        process.requireAlive();
        process.kill();
        Await.letPass(upTo(Duration.ofMillis(500)));
        process.start();
        tally.count(Group.KILLS, kind);
    }

    private void freeze(Daemon process, Duration longest) {
        Duration time = upTo(longest);
        process.freeze();
        tally.count(Group.OTHER_DISRUPTIONS, "SIGSTOP");
        background.execute(() -> {
            Await.letPass(time);
            process.thaw();
        });
    }

    private void restart(PluginSocket plugin) {
        plugin.stop();
        Await.letPass(upTo(Duration.ofSeconds(1)));
        plugin.start();
        tally.count(Group.OTHER_DISRUPTIONS, "plugin restart");
    }

    private Duration upTo(Duration longest) {
        return Duration.ofMillis(random.nextLong(longest.toMillis()));
    }
}
