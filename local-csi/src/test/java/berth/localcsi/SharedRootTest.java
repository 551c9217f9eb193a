package berth.localcsi;

import static berth.localcsi.RequestParts.directory;
import static berth.localcsi.RequestParts.image;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.localcsi.controller.ControllerPublisher;
import berth.localcsi.os.SystemTools;
import berth.localcsi.store.RecordIds;
import berth.localcsi.store.RootFolder;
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
    final DriverHost host = new DriverHost();

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void racingInstancesMakeOneVolumeAndGiveItToOneNode() throws Exception {
        host.spawn("n3", host.folder());
        List<LocalCsiClient> nodes = List.of(host.start("n1"), host.start("n2"), host.connect("n3"));

        for (int round = 0; round < 20; round++) {
            String name = "v" + round;
            Set<String> ids = new HashSet<>(onAll(nodes, node -> node.create(directory(name))));
            assertThat(ids).hasSize(1);
            List<Code> outcomes = onAll(
                    nodes,
                    node -> outcome(() -> node.controllerPublish(ids.iterator().next(), RequestParts.WRITER)));
            assertThat(outcomes).containsExactlyInAnyOrder(Code.OK, Code.FAILED_PRECONDITION, Code.FAILED_PRECONDITION);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDriverKilledWhileCopyingLeavesNothingFrozenLockedOrHalfMade(boolean withItsChildren) throws Exception {
        host.assumeImages("ext4");
        LocalCsiClient n1 = host.start("n1");
        String id = n1.create(image("db", 16, RequestParts.WRITER));
        Path path = n1.attach(id, RequestParts.WRITER);
        Process doomed = startStuckCopy(id);
        assertThat(SystemTools.attempt("fsfreeze", "--freeze", path).output()).contains("busy");
        List<ProcessHandle> children = doomed.descendants().toList();

        try {
            if (withItsChildren) {
                // Stopped first, so that it cannot react to their deaths.
                SystemTools.run("sh", "-c", "kill -STOP " + doomed.pid());
                children.forEach(ProcessHandle::destroyForcibly);
            }
            doomed.destroyForcibly().waitFor();
            if (withItsChildren) {
                host.start("n2");
            }
            threads.submit(() -> Files.writeString(path.resolve("file"), "thawed"))
                    .get(20, TimeUnit.SECONDS);
        } finally {
            children.forEach(ProcessHandle::destroyForcibly);
            SystemTools.attempt("fsfreeze", "--unfreeze", path);
        }

        assertThat(host.root().resolve("snapshots")).isEmptyDirectory();
        String restored = n1.create(image("restored", 0, RequestParts.WRITER)
                .setVolumeContentSource(RequestParts.from(n1.snapshot("nightly", id))));
        assertThat(n1.attach(restored, RequestParts.WRITER).resolve("file")).hasContent("thawed");
        assertThat(host.root().resolve("work")).isEmptyDirectory();
    }

    @Test
    void aCallGivenUpWhileItQueuedNeverLands() throws Exception {
        LocalCsiClient n1 = host.start("n1");
        String id = n1.create(directory("db"));
        ControllerPublishVolumeRequest request = ControllerPublishVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setNodeId(n1.nodeId)
                .setVolumeCapability(RequestParts.WRITER)
                .build();

        try (RootFolder root = RootFolder.open(host.root())) {
            Code code = root.locks().holding(RecordIds.keyOfId(id).orElseThrow(), () -> {
                Code result = outcome(() -> n1.controller
                        .withDeadlineAfter(300, TimeUnit.MILLISECONDS)
                        .controllerPublishVolume(request));
                await().until(() -> Thread.getAllStackTraces().values().stream()
                        .flatMap(Arrays::stream)
                        .noneMatch(frame -> frame.getClassName().equals(ControllerPublisher.class.getName())));
                return result;
            });
            assertThat(code).isEqualTo(Code.DEADLINE_EXCEEDED);
        }

        assertThat(n1.get(id).getStatus().getPublishedNodeIdsList()).isEmpty();
    }

    @Test
    void whatACrashLeftHalfDeletedGoesAtTheNextStart() throws Exception {
        String id = host.start("n1").create(directory("db"));
        host.stopDrivers();
        Path work = host.root().resolve("work");
        Files.move(host.data(id).getParent(), work.resolve(id));

        host.start("n1");

        await().untilAsserted(() -> assertThat(work).isEmptyDirectory());
    }

    /** Returns a driver process that is taking a snapshot with a cp that never ends. */
    private Process startStuckCopy(String id) throws IOException {
        Path tools = Files.createDirectory(host.folder().resolve("tools"));
        Path cp = Files.writeString(tools.resolve("cp"), "#!/bin/sh\n: > \"$0.started\"\nexec sleep 120\n");
        Files.setPosixFilePermissions(cp, PosixFilePermissions.fromString("rwx------"));
        Process process = host.spawn("n2", tools);
        LocalCsiClient client = host.connect("n2");
        threads.execute(() -> outcome(() -> client.snapshot("nightly", id)));
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(tools.resolve("cp.started")));
        return process;
    }

    private <T> List<T> onAll(List<LocalCsiClient> nodes, Function<LocalCsiClient, T> call) throws Exception {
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
