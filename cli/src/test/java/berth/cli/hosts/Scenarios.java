package berth.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.os.Folders;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Rest;
import berth.testkit.stack.Volume;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/** What the scenarios share. One that fails keeps the logs. */
abstract class Scenarios {
    private static final AtomicInteger SERIAL = new AtomicInteger();

    final Site site = Site.get();
    final Rest api = site.cluster.api().insisting();
    final Path folder = Folders.create(site.stack.folder().resolve(unique("s")));

    @RegisterExtension
    final TestExecutionExceptionHandler evidence = (context, failure) -> {
        throw failure instanceof TestAbortedException
                ? failure
                : new AssertionError(failure + "\nEvidence: " + site.stack.keepEvidence(), failure);
    };

    static String unique(String stem) {
        return stem + SERIAL.incrementAndGet();
    }

    /** A volume that does not exist yet. */
    Volume named() {
        return new Volume(api, site.disk, unique("V"));
    }

    Volume created() {
        return named().apply();
    }

    void awaitFree(Volume volume) {
        api.await(
                volume.route(),
                volume.id() + " to be free",
                answer -> answer.status() == 200 && answer.list("attachments").isEmpty());
        assertFree(volume);
    }

    void assertFree(Volume volume) {
        assertThat(api.get(volume.route()).expect(200).list("attachments")).isEmpty();
        assertThat(site.disk.backstage().attachedTo(volume.id())).isEmpty();
    }

    void assertOn(Volume volume, String node) {
        assertThat(api.get(volume.route()).list("attachments"))
                .extracting(each ->
                        each.path("state").asText() + " on " + each.path("node").asText())
                .containsExactly("attached on " + node);
    }

    /** A file of the volume, as the storage has it. */
    Path stored(Volume volume, String file) {
        return site.disk.backstage().data(volume.id()).resolve(file);
    }

    static String awaitText(Path file) {
        return Patience.await(file.toString())
                .until(() -> file.toFile().exists() ? Folders.read(file) : "", text -> text.endsWith("\n"))
                .strip();
    }

    /** Skips the test, except in CI, where what it needs must be there. */
    static void need(boolean present, String what) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(what).isTrue();
        }
        assumeTrue(present, "This test needs " + what);
    }
}
