package berth.localcsi;

import static berth.localcsi.RequestParts.assertRefused;
import static berth.localcsi.RequestParts.directory;
import static berth.localcsi.RequestParts.mount;
import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.localcsi.mount.BindMounts;
import berth.localcsi.os.SystemTools;
import io.grpc.Status.Code;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The driver harms nothing that is mounted and not its own, and nothing that is in use. */
class MountSafetyTest {
    @RegisterExtension
    final DriverHost host = new DriverHost();

    private LocalCsiClient n1;
    private String id;
    private Path theirs;

    @BeforeEach
    void start() throws IOException {
        host.assumeMounts();
        n1 = host.start("n1");
        id = n1.create(directory("db"));
        theirs = Files.createDirectory(host.folder().resolve("theirs"));
        Files.writeString(theirs.resolve("file"), "precious");
    }

    @Test
    void deleteDoesNotReachIntoAMountInsideTheVolume() throws IOException {
        BindMounts.bind(theirs, Files.createDirectory(host.data(id).resolve("inner")));

        assertRefused(Code.FAILED_PRECONDITION, "inner is mounted", () -> n1.delete(id));
        assertThat(theirs.resolve("file")).hasContent("precious");
    }

    @Test
    void deleteDoesNotEmptyAMountOfTheVolume() throws IOException {
        Path part = Files.createDirectories(host.data(id).resolve("part/deep")).getParent();
        BindMounts.bind(part, theirs);

        assertRefused(Code.FAILED_PRECONDITION, "theirs is mounted", () -> n1.delete(id));
        assertThat(theirs.resolve("deep")).exists();
    }

    @Test
    void aForeignMountIsNeitherCoveredNorRemoved() throws IOException {
        Path target = Files.createDirectories(n1.target(id, "main"));
        BindMounts.bind(theirs, target);

        assertRefused(Code.FAILED_PRECONDITION, "Something else", () -> n1.attach(id, RequestParts.WRITER));
        n1.detach(id);

        assertThat(target.resolve("file")).hasContent("precious");
    }

    @Test
    void aLinkAtTheTargetIsNotFollowed() throws IOException {
        Files.createDirectories(n1.staging(id));
        Files.createSymbolicLink(n1.target(id, "main"), theirs);

        assertRefused(Code.FAILED_PRECONDITION, "not a directory", () -> n1.attach(id, RequestParts.WRITER));
        assertThat(theirs.resolve("file")).hasContent("precious");
    }

    @Test
    void aTargetCannotHideTheDriversOwnFiles() {
        n1.attach(id, RequestParts.WRITER);

        assertRefused(
                Code.INVALID_ARGUMENT,
                "overlaps",
                () -> n1.publish(id, "../../root/volumes", RequestParts.WRITER, false));
    }

    @Test
    void filesUnderAMountPointAreKept() throws IOException {
        Path stray =
                Files.writeString(Files.createDirectories(n1.target(id, "main")).resolve("stray"), "kept");

        n1.attach(id, RequestParts.WRITER);
        n1.detach(id);

        assertThat(stray).hasContent("kept");
    }

    @Test
    void aTargetInUseIsNotUnmounted() throws IOException {
        Path file = Files.createFile(n1.attach(id, RequestParts.WRITER).resolve("file"));

        try (FileChannel open = FileChannel.open(file, StandardOpenOption.WRITE)) {
            assertRefused(Code.FAILED_PRECONDITION, "in use", () -> n1.unpublish(id, "main"));
            assertThat(open.write(ByteBuffer.allocate(1))).isOne();
        }
        n1.detach(id);
        host.assertNothingAttached();
    }

    @Test
    void readOnlyHoldsInOtherMountNamespaces() throws Exception {
        Path home = Files.createDirectories(host.folder().resolve("n1"));
        SystemTools.run("mount", "--bind", "--make-shared", home, home);
        Process container = SystemTools.start(
                "unshare",
                "--mount",
                "--propagation",
                "slave",
                "sh",
                "-c",
                "echo; read -r _; touch \"$0\"",
                n1.target(id, "main/file"));
        assertThat(container.getInputStream().read()).isEqualTo('\n');

        n1.attach(id, mount(Mode.SINGLE_NODE_READER_ONLY));

        assertThat(SystemTools.finish(container).output()).contains("Read-only file system");
    }
}
