package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A worker with umask 077, whose data folder is a small, shared mount. The scenarios take turns on it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ResourceLock("node untidy")
abstract class DataFolderScenarios extends Scenarios {
    private static final String NODE = "untidy";

    private TestNode host;

    @BeforeAll
    void startHost() {
        SharedStack shared = SharedStack.get();
        if (mayMount()) {
            Path data = Folders.create(shared.cluster.dataDir(NODE));
            mountSmallDisk(data);
            Programs.run("mount", "-n", "--make-shared", data.toString());
        }
        List<String> strict = List.of("sh", "-c", "umask 077 && exec \"$@\"", "sh");
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            host = shared.cluster
                    .startNode(
                            NODE,
                            List.of(shared.disk),
                            strict,
                            stack().temporal().address(),
                            Stacks.FAST_PROBES)
                    .awaitReady();
        }
    }

    @Test
    void anyUserCanReachAPathWhateverTheUmask() throws IOException {
        Path path = created().attach("app", NODE);

        for (Path folder = path.getParent(); folder.startsWith(host.dataDir()); folder = folder.getParent()) {
            assertThat(Files.getPosixFilePermissions(folder))
                    .as("%s", folder)
                    .contains(PosixFilePermission.OTHERS_EXECUTE);
        }
    }

    @Test
    void mountsAreWatchedAndDetachedWhileTheDataFolderIsFull() throws IOException {
        needMounts();
        TestVolume db = created(TestVolume.mode("single-node-multi-writer"));
        Path one = db.attach("one", NODE);
        db.attach("two", NODE);
        writeNote(one);
        Path filler = fill(host.dataDir());

        try {
            db.driver().admin().loseMount(db.id(), NODE, one);
            Await.that("the mount to return").untilAsserted(() -> assertNote(one));
            db.detach("two");
            db.detach("one");
        } finally {
            Files.delete(filler);
        }

        assertThat(db.steps()).endsWith(down(NODE).toArray(String[]::new));
    }

    @Test
    void aCopyThatTheUnmountReachesDoesNotHoldADetach() {
        needMounts();
        TestVolume db = created();
        Path path = db.attach("app", NODE);
        Daemon bystander = Workloads.inNamespace(stack(), path, "slave");
        Path itsMounts = Path.of("/proc/" + bystander.pid() + "/mountinfo");
        assertThat(Folders.read(itsMounts)).contains(path.toString());

        db.detach("app");

        assertThat(Folders.read(itsMounts)).doesNotContain(path.toString());
        bystander.kill();
    }
}
