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
import java.util.function.Consumer;

/** Kills, freezes and reboots processes. Each round is one kill and one other disruption. */
final class ProcessDisruptor {
    /** The processes that belong to no node. */
    record Servers(Daemon temporal, Daemon api, Daemon clusterWorker) {}

    private final List<ChaosNode> nodes;
    private final Random random;
    private final Tally tally;
    private final Executor background;
    private final ShuffledCycle<Runnable> kills;
    private final ShuffledCycle<Runnable> otherDisruptions;

    ProcessDisruptor(
            Servers servers,
            List<ChaosNode> nodes,
            StrictDriver driver,
            Operator operator,
            Random random,
            Tally tally,
            Executor background) {
        this.nodes = nodes;
        this.random = random;
        this.tally = tally;
        this.background = background;
        Runnable killNode = () -> kill("node worker", anyNode().machine().worker());
        kills = new ShuffledCycle<>(
                random,
                List.of(
                        () -> kill("Temporal", servers.temporal()),
                        () -> kill("API", servers.api()),
                        () -> kill("cluster worker", servers.clusterWorker()),
                        killNode,
                        killNode,
                        this::reboot));
        ShuffledCycle<Daemon> central =
                new ShuffledCycle<>(random, List.of(servers.temporal(), servers.api(), servers.clusterWorker()));
        ShuffledCycle<Consumer<ChaosNode>> evictions =
                new ShuffledCycle<>(random, List.of(operator::drain, operator::fence));
        otherDisruptions = new ShuffledCycle<>(
                random,
                List.of(
                        () -> freeze(anyNode().machine().worker(), Duration.ofSeconds(14)),
                        () -> freeze(central.next(), Duration.ofSeconds(5)),
                        () -> restart(driver.controller()),
                        () -> restart(driver.node(anyNode().name())),
                        () -> evict(evictions.next()),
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

    private void reboot() {
        ChaosNode node = anyNode();
        node.machine().worker().requireAlive();
        node.powerOff();
        Await.letPass(upTo(Duration.ofMillis(500)));
        node.machine().powerOn();
        tally.count(Group.KILLS, "reboot");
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

    /** One machine at a time, so that tenants have somewhere to go. */
    private void evict(Consumer<ChaosNode> eviction) {
        if (nodes.stream().noneMatch(node -> node.disruptions().evicting())) {
            ChaosNode node = anyNode();
            node.disruptions().beginEviction();
            background.execute(() -> {
                eviction.accept(node);
                node.disruptions().endEviction();
            });
        }
    }

    private ChaosNode anyNode() {
        List<ChaosNode> free =
                nodes.stream().filter(node -> !node.disruptions().evicting()).toList();
        return free.get(random.nextInt(free.size()));
    }

    private Duration upTo(Duration longest) {
        return Duration.ofMillis(random.nextLong(longest.toMillis()));
    }
}
