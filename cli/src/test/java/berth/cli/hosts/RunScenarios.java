package berth.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.install.ProgramResult;
import berth.cli.install.ProjectFolder;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** {@code berth run}. */
abstract class RunScenarios extends HostsStackScenarios {
    /** Scenarios that wait for no lease take turns, so that the others' renewals get some CPU. */
    private static final String BRIEF = "brief runs";

    /** The shortest that leaves a renewal some seconds on a machine that runs all scenarios at once. */
    private static final String SHORT_LEASE = "--lease=10s";

    /** Ignores SIGTERM, and writes from a child that has left its session and its environment. */
    private static final String STUBBORN = """
            trap '' TERM
            echo kept > "$volume/note"
            setsid env -i /bin/sh -c 'echo $$ > "$1/writer"; while echo line >> "$0/log"; do sleep 1; done' \\
              "$volume" "$here" &
            sleep 3
            echo $$ > "$here/shell"
            while :; do sleep 1; done
            """;

    @Test
    void aKilledRunTakesItsCommandAlongAndTheLeaseHandsTheVolumeToAStandby() {
        TestVolume volume = created();
        Daemon holder = run(volume, "n1", STUBBORN, SHORT_LEASE);
        awaitText(folder.resolve("shell"));
        Daemon standby = run(volume, "n2", "cat \"$volume/note\"", "--queue");
        awaitQueued(standby);

        // Not Daemon.kill(), which would kill the command too.
        ProcessHandle.of(holder.pid()).orElseThrow().destroyForcibly();

        awaitStoppedWhileStillAttached(volume);
        assertThat(standby.awaitExit(Await.LIMIT)).isZero();
        assertThat(standby.output()).contains("kept");
        assertFree(volume);
    }

    @Test
    @ResourceLock(BRIEF)
    void aGuardThatIsKilledIsReplaced() {
        Daemon run = run(created(), "n1", "(sleep 999 & echo $! > \"$here/orphan\"); exec sleep 999");
        String orphan = awaitText(folder.resolve("orphan"));
        ProcessHandle process = ProcessHandle.of(run.pid()).orElseThrow();
        ProcessHandle first = guards(process).get(0);

        first.destroyForcibly();
        Await.that("a new guard").until(() -> guards(process).stream().anyMatch(guard -> !guard.equals(first)));
        process.destroyForcibly();

        Await.that("the orphan to be killed").until(() -> !isRunning(orphan));
    }

    @Test
    void theCommandOfAFrozenRunIsKilledBeforeTheVolumeIsLetGo() {
        TestVolume volume = created();
        Daemon holder = run(volume, "n1", STUBBORN, SHORT_LEASE);
        awaitText(folder.resolve("shell"));

        holder.freeze();

        awaitStoppedWhileStillAttached(volume);
        awaitFree(volume);
        holder.thaw();
        assertThat(holder.awaitExit(Await.LIMIT)).isEqualTo(1);
        assertThat(holder.output()).contains("lease of 10s ran out");
    }

    @Test
    void aLongOutageStopsTheCommandInTimeAndItsStandbyStartsAfterwards() {
        HostsStack.SpareApi spare = hosts.spareApi();
        String viaSpare = "--api=" + spare.address();
        TestVolume volume = created();
        Daemon holder = run(volume, "n1", STUBBORN, SHORT_LEASE, viaSpare);
        awaitText(folder.resolve("shell"));
        Daemon standby = run(volume, "n2", "cat \"$volume/note\"", "--queue", SHORT_LEASE, viaSpare);
        awaitQueued(standby);

        spare.process().kill();

        awaitStoppedWhileStillAttached(volume);
        assertThat(holder.awaitExit(Await.LIMIT)).isEqualTo(1);
        assertThat(holder.output()).contains("lease of 10s ran out", "No answer from the API");
        spare.start();
        assertThat(standby.awaitExit(Await.LIMIT)).isZero();
        assertThat(standby.output()).contains("joins the queue again", "kept");
        assertFree(volume);
        spare.process().kill();
    }

    @Test
    void keepRunningOutlivesTheApiAndAKillStillFreesItsVolume() {
        HostsStack.SpareApi spare = hosts.spareApi();
        TestVolume volume = created();
        Daemon holder = run(volume, "n1", STUBBORN, "--keep-running", "--api=" + spare.address());
        String shell = awaitText(folder.resolve("shell"));
        Daemon leased = run(
                created(), "n1", "echo on > \"$here/leased\"; exec sleep 999", SHORT_LEASE, "--api=" + spare.address());
        awaitText(folder.resolve("leased"));

        spare.process().kill();
        assertThat(leased.awaitExit(Await.LIMIT)).isEqualTo(1);
        assertThat(isRunning(shell)).isTrue();
        assertOn(volume, "n1");

        spare.start();
        ProcessHandle.of(holder.pid()).orElseThrow().destroyForcibly();
        awaitStoppedWhileStillAttached(volume);
        awaitFree(volume);
        spare.process().kill();
    }

    @Test
    @ResourceLock(BRIEF)
    void aDetachStopsTheCommandThoughItKeepsTheVolumeBusy() {
        TestVolume volume = created();
        Daemon holder = run(volume, "n1", "cd \"$volume\"; echo $BERTH_RUN_OWNER > \"$here/owner\"; exec sleep 999");

        volume.detach(awaitText(folder.resolve("owner")));

        assertThat(holder.awaitExit(Await.LIMIT)).isEqualTo(1);
        assertThat(holder.output()).contains("lease", "is lost");
        assertFree(volume);
    }

    @Test
    @ResourceLock(BRIEF)
    void signalsAndTheExitCodePassThroughAndNoChildIsLeft() {
        TestVolume volume = created();
        Daemon run = run(volume, "n1", """
                trap 'echo got > "$here/usr1"' USR1
                trap 'exit 42' TERM
                (sleep 999 & echo $! > "$here/orphan")
                while :; do sleep 0.2; done
                """);
        String orphan = awaitText(folder.resolve("orphan"));

        Programs.run("sh", "-c", "kill -s USR1 " + run.pid());
        awaitText(folder.resolve("usr1"));
        run.terminate();

        assertThat(run.awaitExit(Await.LIMIT)).isEqualTo(42);
        assertThat(isRunning(orphan)).isFalse();
        assertFree(volume);
    }

    @Test
    void standbysThatNameTwoVolumesInOppositeOrdersBothGetTheirTurn() {
        TestVolume one = created();
        TestVolume other = created();
        one.attach("first", "n1");
        other.attach("first", "n1");
        Daemon forwards = run(one, "n1", "true", "--queue", "--volume=" + other.id());
        Daemon backwards = run(other, "n2", "true", "--queue", "--volume=" + one.id());
        Daemon impatient = run(one, "n2", "true", "--queue");
        List.of(forwards, backwards, impatient).forEach(RunScenarios::awaitQueued);

        impatient.terminate();
        assertThat(impatient.awaitExit(Await.LIMIT)).isEqualTo(143);
        assertThat(api.get(one.route()).body().findValuesAsText("name"))
                .contains("first")
                .noneMatch(name -> name.startsWith("run-" + impatient.pid() + "-"));
        one.detach("first");
        other.detach("first");

        assertThat(forwards.awaitExit(Await.LIMIT)).isZero();
        assertThat(backwards.awaitExit(Await.LIMIT)).isZero();
        assertFree(one);
        assertFree(other);
    }

    @Test
    @ResourceLock(BRIEF)
    void aVolumeThatCannotBeHadRunsNothingAndLeavesNothing() {
        TestVolume free = new TestVolume(api, hosts.disk, unique("A")).apply();
        TestVolume held = created();
        TestVolume broken = created();
        held.attach("theirs", "n2");
        hosts.disk.on(Rpc.NODE_PUBLISH).of(broken.id()).fail(Status.Code.INVALID_ARGUMENT);

        Daemon second = run(free, "n1", "touch \"$here/ran\"", "--volume=" + held.id());
        Daemon refused = run(broken, "n1", "touch \"$here/ran\"");

        assertThat(second.awaitExit(Await.LIMIT)).isEqualTo(1);
        assertThat(second.output()).contains("theirs", "n2", "--queue");
        assertThat(refused.awaitExit(Await.LIMIT)).isEqualTo(1);
        assertThat(refused.output()).contains("NodePublishVolume");
        assertThat(folder.resolve("ran")).doesNotExist();
        assertFree(free);
        assertFree(broken);
    }

    @Test
    @ResourceLock(BRIEF)
    void wordsReachTheCommandAsTypedInAnyLocale() {
        TestVolume volume = created();
        // The shell makes the bytes, so that they do not depend on this JVM's locale.
        String script = "echo piped | \"$0\" run --volume \"$1\":ro -- sh -c 'cat; printf \"[%s]\" \"$@\"' sh"
                + " \"$(printf 'Z\\303\\274rich\\\\n')\" '' '${env:HOME}' @file --help";
        Map<String, String> variables = Map.of("LC_ALL", "C", "BERTH_NODE", "n2", "BERTH_API", hosts.address());

        ProgramResult outcome =
                ProgramResult.of(variables, List.of("sh", "-c", script, ProjectFolder.LAUNCHER, volume.id()));

        assertThat(outcome.succeeded()).isEqualTo("piped\n[Zürich\\n][][${env:HOME}][@file][--help]");
        assertThat(volume.calls(Rpc.NODE_PUBLISH)
                        .get(0)
                        .request(NodePublishVolumeRequest.class)
                        .getReadonly())
                .isTrue();
        assertFree(volume);
    }

    @Test
    @ResourceLock(BRIEF)
    void theCommandStartsWithNoSignalBlocked() {
        List<String> command =
                List.of(ProjectFolder.LAUNCHER, "run", "-v", created().id(), "cat", "/proc/self/status");

        assertThat(ProgramResult.of(Map.of("BERTH_NODE", "n1", "BERTH_API", hosts.address()), command)
                        .succeeded())
                .containsPattern("SigBlk:\t0+\n");
    }

    /** The script has the volume's path in {@code $volume}, and the scenario's folder in {@code $here}. */
    private Daemon run(TestVolume volume, String node, String script, String... flags) {
        List<String> arguments = new ArrayList<>(List.of("run", "--volume=" + volume.id(), "--node=" + node));
        arguments.addAll(List.of(flags));
        if (arguments.stream().noneMatch(flag -> flag.startsWith("--api"))) {
            arguments.add("--api=" + hosts.address());
        }
        String prelude = "volume=$BERTH_VOLUME_" + volume.id() + " here=$0\n";
        arguments.addAll(List.of("--", "sh", "-c", prelude + script, folder.toString()));
        return hosts.stack.start("run-" + volume.id(), arguments);
    }

    /** The guard processes that have started the thread which reads from {@code berth run}. */
    private static List<ProcessHandle> guards(ProcessHandle run) {
        return run.children()
                .filter(child ->
                        Programs.succeeds("sh", "-c", "grep -qsx orders /proc/$0/task/*/comm", "" + child.pid()))
                .toList();
    }

    private static void awaitQueued(Daemon standby) {
        Await.that("a standby to say whom it waits for").until(() -> {
            standby.requireAlive();
            return standby.output().contains("waiting for volume");
        });
    }

    /** Fails if the command is seen running after the driver has heard of the detach. */
    private void awaitStoppedWhileStillAttached(TestVolume volume) {
        List<String> processes = List.of(awaitText(folder.resolve("shell")), awaitText(folder.resolve("writer")));
        Await.that("the command to be stopped").until(() -> {
            boolean detachBegan = !volume.calls(Rpc.NODE_UNPUBLISH).isEmpty();
            boolean running = processes.stream().anyMatch(RunScenarios::isRunning);
            assertThat(detachBegan && running)
                    .as("the command outlived its volume")
                    .isFalse();
            return !running;
        });
        assertThat(Folders.read(stored(volume, "log"))).startsWith("line\n");
    }

    private static boolean isRunning(String pid) {
        try {
            return !Files.readString(Path.of("/proc", pid, "status")).contains("(zombie)");
        } catch (IOException e) {
            return false;
        }
    }
}
