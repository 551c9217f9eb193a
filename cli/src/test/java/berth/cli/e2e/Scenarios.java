package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Folders;
import berth.testkit.os.Mounter;
import berth.testkit.os.Programs;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * What all scenarios have in common. Each one that passes is followed by a clean-up through the API, after which the
 * driver must hold nothing of its volumes and must have seen no breach about them. Each one that fails keeps the logs.
 */
@ExtendWith(ProcessScope.class)
abstract class Scenarios {
    private static final AtomicInteger SERIAL = new AtomicInteger();

    @RegisterExtension
    final AfterEachCallback verdict = this::judge;

    private final List<TestVolume> volumes = new CopyOnWriteArrayList<>();

    Stack stack() {
        return SharedStack.get().stack;
    }

    RawRestClient api() {
        return SharedStack.get().cluster.api().retrying();
    }

    /** A name that no other scenario uses. */
    static String unique(String stem) {
        return stem + "-" + SERIAL.incrementAndGet();
    }

    /** A volume that does not exist yet. */
    TestVolume volume(StrictDriver driver) {
        return tracked(new TestVolume(api(), driver, unique("vol")));
    }

    TestVolume tracked(TestVolume volume) {
        volumes.add(volume);
        return volume;
    }

    /** A new volume of the shared plugin {@code disk}. */
    TestVolume created(String... members) {
        return volume(SharedStack.get().disk).apply(members);
    }

    /** Skips the test, except in CI, where what it needs must be there. */
    static void need(boolean present, String what) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(what).isTrue();
        }
        assumeTrue(present, "This test needs " + what);
    }

    static boolean mayMount() {
        return SharedStack.get().disk.mounter() == Mounter.BIND_MOUNTS;
    }

    static void needMounts() {
        need(mayMount(), "root, to mount");
    }

    /** Leaves no room on the file system, and returns the file that takes it up. */
    static Path fill(Path folder) {
        Path file = folder.resolve("filler");
        assertThatThrownBy(() -> Files.write(file, new byte[8 << 20])).isInstanceOf(IOException.class);
        return file;
    }

    /** Covers a folder with a file system that {@link #fill} can fill. */
    static void mountSmallDisk(Path at) {
        Programs.run("mount", "-n", "-t", "tmpfs", "-o", "size=4m,mode=755", "small", at.toString());
    }

    static List<String> up(String node) {
        return List.of("ControllerPublishVolume " + node, "NodeStageVolume " + node, "NodePublishVolume " + node);
    }

    static List<String> down(String node) {
        return List.of("NodeUnpublishVolume " + node, "NodeUnstageVolume " + node, "ControllerUnpublishVolume " + node);
    }

    /** Each part is a step or a list of steps. */
    static void assertSteps(TestVolume volume, Object... parts) {
        List<String> expected = Stream.of(parts)
                .flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
                .map(String::valueOf)
                .toList();
        assertThat(volume.steps()).as("the calls about %s", volume.id()).isEqualTo(expected);
    }

    static void writeNote(Path mount) {
        Folders.write(mount.resolve("note"), "still here");
    }

    static void assertNote(Path mount) {
        assertThat(mount.resolve("note")).hasContent("still here");
    }

    static void keepingEvidence(Stack stack, Runnable work) {
        try {
            work.run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(e.getMessage() + "\nEvidence: " + stack.keepEvidence(), e);
        }
    }

    private void judge(ExtensionContext context) {
        if (context.getExecutionException().isEmpty()) {
            keepingEvidence(stack(), () -> volumes.forEach(Scenarios::cleanUp));
        } else {
            List<String> ids = volumes.stream().map(TestVolume::id).toList();
            throw new AssertionError("Evidence about " + ids + ": " + stack().keepEvidence());
        }
    }

    private static void cleanUp(TestVolume volume) {
        RawResponse shown = volume.api().get(volume.route()).expect(200, 404);
        if (shown.status() == 200) {
            shown.list("attachments")
                    .forEach(attachment -> volume.detach(attachment.path("name").asText()));
            boolean created = !volume.calls(Rpc.CREATE).isEmpty();
            volume.api()
                    .delete(volume.route() + TestVolume.UNTIL_DONE + "&destroy=" + created)
                    .expect(200);
        }
        assertThat(Stream.concat(volume.driver().breaches().stream(), volume.driver().leaks().stream()))
                .filteredOn(breach -> breach.subject().equals(volume.id()))
                .isEmpty();
    }
}
