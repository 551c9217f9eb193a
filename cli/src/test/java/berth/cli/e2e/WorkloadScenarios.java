package berth.cli.e2e;

import berth.testkit.os.Daemon;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A volume stays on its node for as long as a process there uses it. */
abstract class WorkloadScenarios extends Scenarios {
    @Test
    void aDetachWaitsForAnOpenFile() {
        assertHeldBy(path -> Workloads.withOpenFile(stack(), path));
    }

    @Test
    void aDetachWaitsForAWorkingFolder() {
        assertHeldBy(path -> Workloads.withWorkingFolder(stack(), path));
    }

    @Test
    void aDetachWaitsForAMountInAnotherNamespace() {
        needMounts();
        assertHeldBy(path -> Workloads.inNamespace(stack(), path, "private"));
    }

    private void assertHeldBy(Function<Path, Daemon> start) {
        TestVolume db = created();
        Path path = db.attach("old", "n1");
        writeNote(path);
        Daemon workload = start.apply(path);

        db.beginDetach("old");
        db.beginAttach("new", "n2");
        String named = "process " + workload.pid() + " (sleep)";
        api().await(
                        db.route("old"),
                        "a wait for " + named,
                        answer -> answer.text("waitingFor").equals("workload")
                                && answer.text("reason").contains(named));
        // A worker that is short of CPU can miss the question, and the refusal then says that instead.
        Await.that("a refusal that names " + named)
                .until(() -> api().delete(db.route("old") + "?force=true")
                        .expectProblem(409, "still-mounted")
                        .text("detail")
                        .contains(named));
        assertSteps(db, up("n1"));

        workload.kill();
        assertNote(db.awaitAttached("new"));
        assertSteps(db, up("n1"), down("n1"), up("n2"));
    }
}
