package berth.localcsi;

import static berth.localcsi.RequestParts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.csi.v1.ProbeRequest;
import io.grpc.Status.Code;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StartupTest {
    @RegisterExtension
    final DriverHost host = new DriverHost();

    @Test
    void servesOnASocketThatOthersCannotOpenAndRemovesItOnClose() throws Exception {
        LocalCsiClient client = host.start("n1");
        Path socket = host.folder().resolve("n1.sock");

        assertThat(client.nodeId).isEqualTo("local-n1");
        assertThat(client.identity
                        .probe(ProbeRequest.getDefaultInstance())
                        .getReady()
                        .getValue())
                .isTrue();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                .isEqualTo("rw-rw----");
        host.stopDrivers();
        assertThat(socket).doesNotExist();
    }

    @Test
    void isUnhealthyOnceItsRootIsGone() throws Exception {
        LocalCsiClient client = host.start("n1");
        Files.delete(host.root().resolve("volumes"));

        assertRefused(
                Code.FAILED_PRECONDITION, "--root", () -> client.identity.probe(ProbeRequest.getDefaultInstance()));
    }

    @Test
    void leavesALiveSocketAlone() throws Exception {
        host.start("n1");

        assertThatThrownBy(() -> host.start("n1")).hasMessageContainingAll("another process", "--endpoint");
        assertThat(host.connect("n1").nodeId).isEqualTo("local-n1");
    }

    @Test
    void leavesAFileAtTheSocketPathAlone() throws Exception {
        Path file = Files.writeString(host.folder().resolve("n1.sock"), "precious");

        assertThatThrownBy(() -> host.start("n1")).hasMessageContaining("not a socket");
        assertThat(file).hasContent("precious");
    }

    @Test
    void namesTheFlagThatIsWrong() throws Exception {
        assertThatThrownBy(() -> host.start("n".repeat(100))).hasMessageContainingAll("longer than", "--endpoint");
        assertThatThrownBy(() -> host.start("../n1")).hasMessageContaining("--node-id");
        host.moveRootTo(Files.createFile(host.folder().resolve("file")));
        assertThatThrownBy(() -> host.start("n1")).hasMessageContainingAll("a file is in the way", "--root");
    }

    @Test
    void doesNotAdoptSomeoneElsesFolders() throws Exception {
        Path theirs = Files.createDirectories(host.root().resolve("work/thesis"));

        assertThatThrownBy(() -> host.start("n1")).hasMessageContaining("did not put there");
        assertThat(theirs).exists();
    }
}
