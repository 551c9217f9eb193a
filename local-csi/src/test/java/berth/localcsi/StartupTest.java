package berth.localcsi;

import static berth.localcsi.Requests.assertRefused;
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
    final Machine machine = new Machine();

    @Test
    void servesOnASocketThatOthersCannotOpenAndRemovesItOnClose() throws Exception {
        Client client = machine.start("n1");
        Path socket = machine.folder().resolve("n1.sock");

        assertThat(client.nodeId).isEqualTo("local-n1");
        assertThat(client.identity
                        .probe(ProbeRequest.getDefaultInstance())
                        .getReady()
                        .getValue())
                .isTrue();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                .isEqualTo("rw-rw----");
        machine.stopDrivers();
        assertThat(socket).doesNotExist();
    }

    @Test
    void isUnhealthyOnceItsRootIsGone() throws Exception {
        Client client = machine.start("n1");
        Files.delete(machine.root().resolve("volumes"));

        assertRefused(
                Code.FAILED_PRECONDITION, "--root", () -> client.identity.probe(ProbeRequest.getDefaultInstance()));
    }

    @Test
    void leavesALiveSocketAlone() throws Exception {
        machine.start("n1");

        assertThatThrownBy(() -> machine.start("n1")).hasMessageContainingAll("another process", "--endpoint");
        assertThat(machine.connect("n1").nodeId).isEqualTo("local-n1");
    }

    @Test
    void leavesAFileAtTheSocketPathAlone() throws Exception {
        Path file = Files.writeString(machine.folder().resolve("n1.sock"), "precious");

        assertThatThrownBy(() -> machine.start("n1")).hasMessageContaining("not a socket");
        assertThat(file).hasContent("precious");
    }

    @Test
    void namesTheFlagThatIsWrong() throws Exception {
        assertThatThrownBy(() -> machine.start("n".repeat(100))).hasMessageContainingAll("longer than", "--endpoint");
        assertThatThrownBy(() -> machine.start("../n1")).hasMessageContaining("--node-id");
        machine.moveRootTo(Files.createFile(machine.folder().resolve("file")));
        assertThatThrownBy(() -> machine.start("n1")).hasMessageContainingAll("a file is in the way", "--root");
    }

    @Test
    void doesNotAdoptSomeoneElsesFolders() throws Exception {
        Path theirs = Files.createDirectories(machine.root().resolve("work/thesis"));

        assertThatThrownBy(() -> machine.start("n1")).hasMessageContaining("did not put there");
        assertThat(theirs).exists();
    }
}
