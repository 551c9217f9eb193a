package berth.localcsi;

import static berth.localcsi.Requests.directory;
import static berth.localcsi.Requests.image;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.csi.v1.ControllerPublishVolumeRequest;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers in several processes on one root, racing and dying. */
class SharedRootTest {
    @RegisterExtension
    final Machine machine = new Machine();

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void racingInstancesMakeOneVolumeAndGiveItToOneNode() throws Exception {
        machine.spawn("n3", machine.folder());
        List<Client> nodes = List.of(machine.start("n1"), machine.start("n2"), machine.connect("n3"));

        for (int round = 0; round < 20; round++) {
            String name = "v" + round;
            Set<String> ids = new HashSet<>(onAll(nodes, node -> node.create(directory(name))));
            assertThat(ids).hasSize(1);
            List<Code> outcomes = onAll(
                    nodes,
                    node -> outcome(() -> node.controllerPublish(ids.iterator().next(), Requests.WRITER)));
            assertThat(outcomes).containsExactlyInAnyOrder(Code.OK, Code.FAILED_PRECONDITION, Code.FAILED_PRECONDITION);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDriverKilledWhileCopyingLeavesNothingFrozenLockedOrHalfMade(boolean withItsChildren) throws Exception {
        machine.assumeImages("ext4");
        Client n1 = machine.start("n1");
        String id = n1.create(image("db", 16, Requests.WRITER));
        Path path = n1.attach(id, Requests.WRITER);
        Process doomed = startStuckCopy(id);
        assertThat(Commands.attempt("fsfreeze", "--freeze", path).output()).contains("busy");
        List<ProcessHandle> children = doomed.descendants().toList();

        try {
            if (withItsChildren) {
                // Stopped first, so that it cannot react to their deaths.
                Commands.run("sh", "-c", "kill -STOP " + doomed.pid());
                children.forEach(ProcessHandle::destroyForcibly);
            }
            doomed.destroyForcibly().waitFor();
            if (withItsChildren) {
                machine.start("n2");
            }
            threads.submit(() -> Files.writeString(path.resolve("file"), "thawed"))
                    .get(20, TimeUnit.SECONDS);
        } finally {
            children.forEach(ProcessHandle::destroyForcibly);
            Commands.attempt("fsfreeze", "--unfreeze", path);
        }

        assertThat(machine.root().resolve("snapshots")).isEmptyDirectory();
        String restored = n1.create(image("restored", 0, Requests.WRITER)
                .setVolumeContentSource(Requests.from(n1.snapshot("nightly", id))));
        assertThat(n1.attach(restored, Requests.WRITER).resolve("file")).hasContent("thawed");
        assertThat(machine.root().resolve("work")).isEmptyDirectory();
    }

    @Test
    void aCallGivenUpWhileItQueuedNeverLands() throws Exception {
        Client n1 = machine.start("n1");
        String id = n1.create(directory("db"));
        ControllerPublishVolumeRequest request = ControllerPublishVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setNodeId(n1.nodeId)
                .setVolumeCapability(Requests.WRITER)
                .build();

        try (Root root = Root.open(machine.root())) {
            Code code = root.locks().holding(Ids.keyOfId(id).orElseThrow(), () -> {
                Code result = outcome(() -> n1.controller
                        .withDeadlineAfter(300, TimeUnit.MILLISECONDS)
                        .controllerPublishVolume(request));
                await().until(() -> Thread.getAllStackTraces().values().stream()
                        .flatMap(Arrays::stream)
                        .noneMatch(frame -> frame.getClassName().equals(Attacher.class.getName())));
                return result;
            });
            assertThat(code).isEqualTo(Code.DEADLINE_EXCEEDED);
        }

        assertThat(n1.get(id).getStatus().getPublishedNodeIdsList()).isEmpty();
    }

    @Test
    void whatACrashLeftHalfDeletedGoesAtTheNextStart() throws Exception {
        String id = machine.start("n1").create(directory("db"));
        machine.stopDrivers();
        Path work = machine.root().resolve("work");
        Files.move(machine.data(id).getParent(), work.resolve(id));

        machine.start("n1");

        await().untilAsserted(() -> assertThat(work).isEmptyDirectory());
    }

    /** Returns a driver process that is taking a snapshot with a cp that never ends. */
    private Process startStuckCopy(String id) throws IOException {
        Path tools = Files.createDirectory(machine.folder().resolve("tools"));
        Path cp = Files.writeString(tools.resolve("cp"), "#!/bin/sh\n: > \"$0.started\"\nexec sleep 120\n");
        Files.setPosixFilePermissions(cp, PosixFilePermissions.fromString("rwx------"));
        Process process = machine.spawn("n2", tools);
        Client client = machine.connect("n2");
        threads.execute(() -> outcome(() -> client.snapshot("nightly", id)));
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(tools.resolve("cp.started")));
        return process;
    }

    private <T> List<T> onAll(List<Client> nodes, Function<Client, T> call) throws Exception {
        List<T> results = new ArrayList<>();
        for (Future<T> future : threads.invokeAll(
                nodes.stream().<Callable<T>>map(node -> () -> call.apply(node)).toList())) {
            results.add(future.get());
        }
        return results;
    }

    private static Code outcome(Runnable call) {
        try {
            call.run();
            return Code.OK;
        } catch (StatusRuntimeException e) {
            return e.getStatus().getCode();
        }
    }
}
