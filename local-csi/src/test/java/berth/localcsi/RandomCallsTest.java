package berth.localcsi;

import static berth.localcsi.RequestParts.block;
import static berth.localcsi.RequestParts.directory;
import static berth.localcsi.RequestParts.image;
import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded calls in any order, with reboots, against a single-writer volume. */
class RandomCallsTest {
    private static final List<String> NODES = List.of("n1", "n2");

    @RegisterExtension
    final DriverHost host = new DriverHost();

    @ParameterizedTest
    @CsvSource({"1,directory", "2,image", "3,block"})
    void theVolumeIsNeverOnTwoNodesAndAlwaysComesFree(long seed, String kind) throws Exception {
        host.assumeImages("ext4");
        VolumeCapability capability = kind.equals("block") ? block(Mode.SINGLE_NODE_WRITER) : RequestParts.WRITER;
        List<LocalCsiClient> nodes = startAll();
        String id = nodes.get(0).create(kind.equals("directory") ? directory("db") : image("db", 16, capability));
        Random random = new Random(seed);
        Set<String> holdersSeen = new HashSet<>();

        for (int step = 0; step < 200; step++) {
            if (random.nextInt(50) == 0) {
                host.reboot();
                nodes = startAll();
            }
            call(nodes.get(random.nextInt(nodes.size())), random.nextInt(8), id, capability);
            List<String> points = host.mountPoints();
            List<String> holders = NODES.stream()
                    .filter(node -> points.stream()
                            .anyMatch(point -> point.startsWith(host.folder().resolve(node) + "/")))
                    .toList();
            assertThat(holders).as("after step %d", step).hasSizeLessThan(2);
            holdersSeen.addAll(holders);
        }

        assertThat(holdersSeen).containsAll(NODES);
        nodes.forEach(node -> node.detach(id));
        host.assertNothingAttached();
        nodes.get(0).delete(id);
    }

    private static void call(LocalCsiClient node, int choice, String id, VolumeCapability capability) {
        try {
            switch (choice) {
                case 0 -> node.controllerPublish(id, capability);
                case 1 -> node.stage(id, capability);
                case 2 -> node.publish(id, "main", capability, false);
                case 3 -> node.unpublish(id, "main");
                case 4 -> node.unstage(id);
                case 5 -> node.controllerUnpublish(id);
                case 6 -> node.attach(id, capability);
                default -> node.detach(id);
            }
        } catch (StatusRuntimeException refusal) {
            assertThat(refusal.getStatus().getCode()).as(refusal.getMessage()).isEqualTo(Code.FAILED_PRECONDITION);
        }
    }

    private List<LocalCsiClient> startAll() throws IOException {
        return List.of(host.start(NODES.get(0)), host.start(NODES.get(1)));
    }
}
