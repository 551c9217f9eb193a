package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.PluginSocket;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.stack.Patience;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Kills, freezes and reboots. Each strike is one kill and, beside it, one other kind of trouble. */
final class Saboteur {
    /** The processes of which there is one. */
    record Centre(Daemon temporal, Daemon api, Daemon clusterWorker) {}

    private final List<Victim> victims;
    private final Random random;
    private final Tally tally;
    private final Executor background;
    private final Deck<Runnable> kills;
    private final Deck<Runnable> troubles;

    Saboteur(
            Centre centre,
            List<Victim> victims,
            StrictDriver driver,
            Operator operator,
            Random random,
            Tally tally,
            Executor background) {
        this.victims = victims;
        this.random = random;
        this.tally = tally;
        this.background = background;
        Runnable killNode = () -> kill("node worker", anyVictim().machine().worker());
        kills = new Deck<>(
                random,
                List.of(
                        () -> kill("Temporal", centre.temporal()),
                        () -> kill("API", centre.api()),
                        () -> kill("cluster worker", centre.clusterWorker()),
                        killNode,
                        killNode,
                        this::reboot));
        Deck<Daemon> central = new Deck<>(random, List.of(centre.temporal(), centre.api(), centre.clusterWorker()));
        Deck<Consumer<Victim>> evictions = new Deck<>(random, List.of(operator::drain, operator::fence));
        troubles = new Deck<>(
                random,
                List.of(
                        () -> freeze(anyVictim().machine().worker(), Duration.ofSeconds(14)),
                        () -> freeze(central.deal(), Duration.ofSeconds(5)),
                        () -> restart(driver.controller()),
                        () -> restart(driver.node(anyVictim().name())),
                        () -> evict(evictions.deal()),
                        () -> background.execute(operator::audit)));
    }

    void strike() {
        troubles.deal().run();
        Patience.letPass(upTo(Duration.ofMillis(500)));
        kills.deal().run();
    }

    private void kill(String kind, Daemon process) {
        process.requireAlive();
        process.kill();
        Patience.letPass(upTo(Duration.ofMillis(500)));
        process.start();
        tally.count(Group.KILLS, kind);
    }

    private void reboot() {
        Victim victim = anyVictim();
        victim.machine().worker().requireAlive();
        victim.powerOff();
        Patience.letPass(upTo(Duration.ofMillis(500)));
        victim.machine().powerOn();
        tally.count(Group.KILLS, "reboot");
    }

    private void freeze(Daemon process, Duration longest) {
        Duration time = upTo(longest);
        process.freeze();
        tally.count(Group.OTHER_DISRUPTIONS, "SIGSTOP");
        background.execute(() -> {
            Patience.letPass(time);
            process.thaw();
        });
    }

    private void restart(PluginSocket plugin) {
        plugin.stop();
        Patience.letPass(upTo(Duration.ofSeconds(1)));
        plugin.start();
        tally.count(Group.OTHER_DISRUPTIONS, "plugin restart");
    }

    /** One machine at a time, so that tenants have somewhere to go. */
    private void evict(Consumer<Victim> eviction) {
        if (victims.stream().noneMatch(victim -> victim.site().evicting())) {
            Victim victim = anyVictim();
            victim.site().beginEviction();
            background.execute(() -> {
                eviction.accept(victim);
                victim.site().endEviction();
            });
        }
    }

    private Victim anyVictim() {
        List<Victim> free =
                victims.stream().filter(victim -> !victim.site().evicting()).toList();
        return free.get(random.nextInt(free.size()));
    }

    private Duration upTo(Duration longest) {
        return Duration.ofMillis(random.nextLong(longest.toMillis()));
    }
}
