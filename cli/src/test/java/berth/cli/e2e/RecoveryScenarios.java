package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.install.ProgramResult;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Follows {@code docs/recovery.md}, with the commands that the page has, on a Temporal that nothing else uses. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RecoveryScenarios {
    private final Map<String, String> systemdEnvironment = new HashMap<>();
    private Stack stack;
    private TestCluster cluster;
    private RawRestClient api;
    private StrictDriver disk;
    private StrictDriver share;
    private Daemon worker;
    private TestNode second;

    @BeforeAll
    void start() throws IOException {
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            stack = Stacks.start();
            // PostgreSQL's user must reach its volume.
            Files.setPosixFilePermissions(stack.folder(), PosixFilePermissions.fromString("rwx--x--x"));
            cluster = stack.cluster("default");
            api = cluster.api().retrying();
            disk = stack.driver("disk", DriverFeature.usual());
            share = stack.driver("share", EnumSet.of(DriverFeature.STAGE));
            worker = cluster.startWorker(List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS);
            cluster.startNode("n1", List.of(disk, share), Stacks.FAST_PROBES);
            second = cluster.startNode("n2", List.of(disk, share), Stacks.FAST_PROBES);
            cluster.awaitReady();
        }
    }

    @AfterAll
    void stop() {
        stack.close();
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void postgresLosesNoRowThroughARestoreAndATotalLoss() {
        Scenarios.need(PostgresExample.installed(), "PostgreSQL");
        Scenarios.keepingEvidence(stack, () -> {
            TestVolume db = new TestVolume(api, disk, "db").apply();
            TestVolume spare = new TestVolume(api, disk, "spare").apply();
            run(section("Back up").get(0));
            Path copy = stack.temporal().copyDatabase();
            PostgresExample postgres = new PostgresExample(stack, db, "n1");

            postgres.writeDuring(() -> restoreTheDatabase(copy));
            db.putAttachment("other", "n2", TestVolume.NO_WAIT).expect(409);
            postgres.writeDuring(this::startFromAnEmptyTemporal);
            db.putAttachment("other", "n2", TestVolume.NO_WAIT).expect(409);

            Scenarios.assertSteps(db, Scenarios.up("n1"));
            postgres.stop();
            PostgresExample moved = new PostgresExample(stack, db, "n2");
            assertThat(moved.rows()).isEqualTo(postgres.acknowledged()).isPositive();
            moved.stop();
            List.of(db, spare).forEach(TestVolume::destroy);
            assertThat(disk.breaches()).isEmpty();
            assertThat(disk.leaks()).isEmpty();
        });
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void twoHoldersAreShownAndNeitherIsUnmountedUntilTheOperatorChooses() {
        Scenarios.keepingEvidence(stack, () -> {
            TestVolume files = new TestVolume(api, share, "files").register();
            Path copy = stack.temporal().copyDatabase();
            Path forgotten = files.attach("first", "n2");

            // The window that the page warns of: no --after-restore, and the only host that knows is down.
            share.admin().allowSecondWriter();
            second.worker().kill();
            stack.temporal().restoreDatabase(copy);
            Path given = files.attach("second", "n1");
            second.worker().start();

            String reason = api.await(
                            "",
                            "the conflict",
                            shown -> shown.text("state").equals("ready")
                                    && shown.text("conflicts/0/reason").startsWith("Conflict:"))
                    .text("conflicts/0/reason");
            for (String route : List.of(files.route(), files.route("first"), files.route("second"))) {
                assertThat(api.get(route).text("condition/message")).contains("Conflict:");
            }
            assertThat(List.of(forgotten, given)).allMatch(Files::exists);

            run(Stream.of(reason.split("run one of: |; "))
                    .filter(part -> part.contains("--name second"))
                    .toList());
            assertThat(given).doesNotExist();
            assertThat(files.awaitAttached("first")).isEqualTo(forgotten).exists();
            api.await("", "no conflict", shown -> shown.list("conflicts").isEmpty());
            files.detach("first");
        });
    }

    private void restoreTheDatabase(Path copy) {
        List<List<String>> steps = section("Restore Temporal's database");
        assertThat(steps).hasSize(4);
        run(steps.get(0));
        stack.temporal().restoreDatabase(copy);
        Instant restoredAt = Instant.now();
        run(steps.get(1));
        // The freeze can be too short for a command that takes a second to start.
        api.await(
                "",
                "the freeze",
                shown -> !shown.text("frozenAt").isEmpty()
                        && Instant.parse(shown.text("frozenAt")).isAfter(restoredAt));
        repeat(steps.get(2), "State:? +ready");
        assertThat(run(steps.get(3))).containsPattern("adopted +n1 +db");
        assertThat(run(section("Read the report").get(0))).doesNotContain("stray");
    }

    private void startFromAnEmptyTemporal() {
        List<List<String>> steps = section("Start from an empty Temporal");
        assertThat(steps).hasSize(4);
        stack.temporal().loseDatabase();
        repeat(steps.get(0), "State:? +frozen");
        assertThat(run(steps.get(1))).contains("Would add volume spare.");
        repeat(steps.get(2), "Reported:? +n1, n2");
        assertThat(run(steps.get(3))).contains("is ready");
    }

    private static List<List<String>> section(String heading) {
        return RunbookSection.of("docs/recovery.md", heading).blocks();
    }

    private void repeat(List<String> block, String pattern) {
        Await.that(block + " to say " + pattern)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(run(block)).containsPattern(pattern));
    }

    private String run(List<String> block) {
        return block.stream()
                .map(line -> List.of(
                        line.replace("/var/lib/berth-backup", stack.folder().toString())
                                .split(" ")))
                .map(words -> words.get(0).equals("systemctl") ? systemctl(words) : berth(words))
                .collect(Collectors.joining());
    }

    private String berth(List<String> words) {
        List<String> command = new ArrayList<>(words);
        assertThat(command.set(0, stack.launcher().toString())).isEqualTo("berth");
        return ProgramResult.of(Map.of("BERTH_API", stack.api().base()), command)
                .succeeded();
    }

    /** Does for the cluster worker's process what systemd would. */
    private String systemctl(List<String> words) {
        String[] argument = words.get(2).split("=", 2);
        switch (words.get(1)) {
            case "stop" -> worker.retire();
            case "start" ->
                worker = cluster.startWorker(systemdEnvironment, List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS);
            case "set-environment" -> systemdEnvironment.put(argument[0], argument[1]);
            case "unset-environment" -> systemdEnvironment.remove(argument[0]);
            default -> throw new AssertionError("The test does not know " + words);
        }
        return "";
    }
}
