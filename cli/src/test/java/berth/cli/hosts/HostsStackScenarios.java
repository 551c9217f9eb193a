package berth.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.cli.install.ProjectFolder;
import berth.testkit.os.Folders;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestVolume;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/** What the scenarios share. One that fails keeps the logs. */
abstract class HostsStackScenarios {
    private static final AtomicInteger SERIAL = new AtomicInteger();

    final HostsStack hosts = HostsStack.get();
    final RawRestClient api = hosts.cluster.api().retrying();
    final Path folder = Folders.create(hosts.stack.folder().resolve(unique("s")));

    @RegisterExtension
    final TestExecutionExceptionHandler evidence = (context, failure) -> {
        throw failure instanceof TestAbortedException
                ? failure
                : new AssertionError(failure + "\nEvidence: " + hosts.stack.keepEvidence(), failure);
    };

    static String unique(String stem) {
        return stem + SERIAL.incrementAndGet();
    }

    /** A volume that does not exist yet. */
    TestVolume named() {
        return new TestVolume(api, hosts.disk, unique("V"));
    }

    TestVolume created() {
        return named().apply();
    }

    void awaitFree(TestVolume volume) {
        api.await(
                volume.route(),
                volume.id() + " to be free",
                answer -> answer.status() == 200 && answer.list("attachments").isEmpty());
        assertFree(volume);
    }

    void assertFree(TestVolume volume) {
        assertThat(api.get(volume.route()).expect(200).list("attachments")).isEmpty();
        assertThat(hosts.disk.admin().attachedTo(volume.id())).isEmpty();
    }

    void assertOn(TestVolume volume, String node) {
        assertThat(api.get(volume.route()).list("attachments"))
                .extracting(each ->
                        each.path("state").asText() + " on " + each.path("node").asText())
                .containsExactly("attached on " + node);
    }

    /** A file of the volume, as the storage has it. */
    Path stored(TestVolume volume, String file) {
        return hosts.disk.admin().data(volume.id()).resolve(file);
    }

    static String awaitText(Path file) {
        return Await.that(file.toString())
                .until(() -> file.toFile().exists() ? Folders.read(file) : "", text -> text.endsWith("\n"))
                .strip();
    }

    static void needPodman() {
        List.of("podman", "runc").forEach(ProjectFolder::tool);
        need(Files.exists(Podman.BUSYBOX), "busybox-static");
        assumeTrue(System.getProperty("user.name").equals("root"), "Podman needs root");
    }

    /** Skips the test, except in CI, where what it needs must be there. */
    static void need(boolean present, String what) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(what).isTrue();
        }
        assumeTrue(present, "This test needs " + what);
    }
}
