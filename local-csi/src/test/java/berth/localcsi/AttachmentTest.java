package berth.localcsi;

import static berth.localcsi.RequestParts.assertRefused;
import static berth.localcsi.RequestParts.directory;
import static berth.localcsi.RequestParts.image;
import static berth.localcsi.RequestParts.mount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.csi.v1.VolumeUsage;
import berth.localcsi.os.DurableFiles;
import berth.localcsi.os.KernelMounts;
import berth.localcsi.os.SystemTools;
import io.grpc.Status.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds whether a target is a link, a bind mount or an image's file system. */
class AttachmentTest {
    enum Kind {
        LINK,
        BIND,
        IMAGE
    }

    @RegisterExtension
    final DriverHost host = new DriverHost();

    private LocalCsiClient n1;
    private LocalCsiClient n2;
    private String id;

    private void start(Kind kind) throws IOException {
        switch (kind) {
            case LINK -> host.forbidMounts();
            case BIND -> host.assumeMounts();
            case IMAGE -> host.assumeImages("ext4");
        }
        n1 = host.start("n1");
        n2 = host.start("n2");
        id = n1.create(kind == Kind.IMAGE ? image("db", 16, RequestParts.WRITER) : directory("db"));
    }

    @ParameterizedTest
    @EnumSource
    void dataMovesWithTheVolumeAndEveryCallCanBeRepeated(Kind kind) throws IOException {
        start(kind);
        Path first = n1.attach(id, RequestParts.WRITER);
        n1.attach(id, RequestParts.WRITER);
        Files.writeString(first.resolve("file"), "hello");
        assertThat(Files.isSymbolicLink(first)).isEqualTo(kind == Kind.LINK);
        assertThat(host.mountPoints()).hasSize(kind == Kind.LINK ? 0 : 2);

        assertRefused(Code.FAILED_PRECONDITION, "local-n1", () -> n2.controllerPublish(id, RequestParts.WRITER));
        assertRefused(
                Code.FAILED_PRECONDITION,
                "local-n1",
                () -> n2.controllerPublish(id, mount(Mode.MULTI_NODE_MULTI_WRITER)));
        n1.detach(id);
        n1.detach(id);

        assertThat(first.getParent()).isDirectoryNotContaining(first::equals);
        assertThat(n2.attach(id, RequestParts.WRITER).resolve("file")).hasContent("hello");
        n2.detach(id);
        host.assertNothingAttached();
    }

    @ParameterizedTest
    @EnumSource
    void callsOutOfOrderAreRefused(Kind kind) throws IOException {
        start(kind);
        assertRefused(Code.FAILED_PRECONDITION, "ControllerPublishVolume", () -> n1.stage(id, RequestParts.WRITER));
        n1.controllerPublish(id, RequestParts.WRITER);
        assertRefused(
                Code.FAILED_PRECONDITION, "NodeStageVolume", () -> n1.publish(id, "main", RequestParts.WRITER, false));
        n1.attach(id, RequestParts.WRITER);

        assertRefused(Code.FAILED_PRECONDITION, "ControllerPublishVolume", () -> n2.stage(id, RequestParts.WRITER));
        assertRefused(Code.FAILED_PRECONDITION, "NodeUnpublishVolume", () -> n1.unstage(id));
        assertRefused(Code.FAILED_PRECONDITION, "still in use", () -> n1.controllerUnpublish(id));
        assertRefused(Code.FAILED_PRECONDITION, "local-n1", () -> n1.delete(id));
        assertRefused(Code.FAILED_PRECONDITION, "main", () -> n1.publish(id, "second", RequestParts.WRITER, false));
    }

    @ParameterizedTest
    @EnumSource
    void sharedWritersSeeEachOther(Kind kind) throws IOException {
        start(kind);
        VolumeCapability shared = mount(Mode.MULTI_NODE_MULTI_WRITER);
        Path first = n1.attach(id, shared);
        Path second = n2.attach(id, shared);
        Files.writeString(n1.publish(id, "extra", shared, false).resolve("file"), "hello");
        assertThat(first.resolve("file")).hasContent("hello");

        n1.unpublish(id, "extra");
        n1.detach(id);

        assertThat(second.resolve("file")).hasContent("hello");
        n2.detach(id);
        host.assertNothingAttached();
    }

    @ParameterizedTest
    @EnumSource
    void onlyOneOfManyNodesWritesWhenTheModeSaysSo(Kind kind) throws IOException {
        start(kind);
        VolumeCapability oneWriter = mount(Mode.MULTI_NODE_SINGLE_WRITER);
        n1.attach(id, oneWriter);

        assertRefused(Code.FAILED_PRECONDITION, "one writer, on local-n1", () -> n2.attach(id, oneWriter));
        n1.unpublish(id, "main");
        assertThat(n2.attach(id, oneWriter)).isDirectory();
    }

    @ParameterizedTest
    @EnumSource
    void aRebootIsMendedByTheSameCalls(Kind kind) throws Exception {
        start(kind);
        Files.writeString(n1.attach(id, RequestParts.WRITER).resolve("file"), "hello");

        host.reboot();
        n1 = host.start("n1");

        assertThat(n1.stats(id).getVolumeCondition().getAbnormal()).isEqualTo(kind != Kind.LINK);
        assertThat(n1.attach(id, RequestParts.WRITER).resolve("file")).hasContent("hello");
        assertThat(n1.stats(id).getVolumeCondition().getAbnormal()).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"BIND", "IMAGE"})
    void aNodeWhoseMountsAreGoneCanBeReleasedWithoutIt(Kind kind) throws Exception {
        start(kind);
        n1.attach(id, RequestParts.WRITER);
        SystemTools.run("umount", n1.target(id, "main"), n1.staging(id));

        n1.controllerUnpublish(id);

        host.assertNothingAttached();
        Path moved = n2.attach(id, RequestParts.WRITER);
        n1.detach(id);
        assertThat(host.mountPoints()).contains(moved.toString());
    }

    @ParameterizedTest
    @EnumSource(names = {"BIND", "IMAGE"})
    void flagsAndReadOnlyBelongToOneTarget(Kind kind) throws IOException {
        start(kind);
        VolumeCapability flagged =
                mount(Mode.SINGLE_NODE_MULTI_WRITER, mount -> mount.addMountFlags("noexec, NOATIME"));
        Path writable = n1.attach(id, flagged);
        Path readOnly = n1.publish(id, "reader", flagged, true);

        Files.writeString(writable.resolve("file"), "hello");

        assertThat(readOnly.resolve("file")).hasContent("hello");
        assertThatThrownBy(() -> Files.delete(readOnly.resolve("file"))).hasMessageContaining("Read-only");
        assertThat(KernelMounts.read().at(readOnly).orElseThrow().options()).contains("ro", "noexec", "noatime");
        assertThat(KernelMounts.read().at(writable).orElseThrow().options()).contains("rw", "noexec", "noatime");
        assertThat(host.mountPoints()).hasSize(3);
        assertRefused(Code.ALREADY_EXISTS, "other settings", () -> n1.publish(id, "reader", flagged, false));
    }

    @ParameterizedTest
    @EnumSource(names = {"BIND", "IMAGE"})
    void aReaderModeIsReadOnlyUnasked(Kind kind) throws IOException {
        start(kind);
        Path path = n1.attach(id, mount(Mode.MULTI_NODE_READER_ONLY));

        assertThatThrownBy(() -> Files.createFile(path.resolve("file"))).hasMessageContaining("Read-only");
    }

    @ParameterizedTest
    @EnumSource(names = {"BIND", "IMAGE"})
    void aMountGroupGetsOldFilesAndNewOnes(Kind kind) throws IOException {
        start(kind);
        n1.modify(id, Map.of("uid", "4321"));
        Path old = Files.createFile(n1.attach(id, RequestParts.WRITER).resolve("old"));
        n1.detach(id);

        Path path = n1.attach(id, mount(Mode.SINGLE_NODE_WRITER, mount -> mount.setVolumeMountGroup("1234")));

        assertThat(Files.getAttribute(path, "unix:uid")).isEqualTo(4321);
        assertThat(Files.getAttribute(old, "unix:gid")).isEqualTo(1234);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(old)))
                .startsWith("rw-rw-");
        assertThat(Files.getAttribute(Files.createFile(path.resolve("new")), "unix:gid"))
                .isEqualTo(1234);
    }

    @Test
    void linksRefuseWhatTheyCannotEnforce() throws IOException {
        start(Kind.LINK);
        VolumeCapability shared = mount(Mode.SINGLE_NODE_MULTI_WRITER);
        n1.attach(id, shared);

        assertRefused(Code.INVALID_ARGUMENT, "Run it as root", () -> n1.publish(id, "reader", shared, true));
        assertRefused(Code.INVALID_ARGUMENT, "Run it as root", () -> n1.create(image("disk", 16, RequestParts.WRITER)));
    }

    @Test
    void statsMeasureADirectoryAgainstItsCapacity() throws IOException {
        start(Kind.LINK);
        n1.expand(id, 2 * RequestParts.MIB);
        Path path = n1.attach(id, RequestParts.WRITER);
        byte[] incompressible = new byte[(int) RequestParts.MIB];
        new Random(1).nextBytes(incompressible);
        DurableFiles.sync(Files.write(path.resolve("one"), incompressible));

        VolumeUsage bytes = n1.stats(id).getUsage(0);
        assertThat(bytes.getTotal()).isEqualTo(2 * RequestParts.MIB).isEqualTo(bytes.getUsed() + bytes.getAvailable());
        assertThat(bytes.getUsed()).isGreaterThanOrEqualTo(RequestParts.MIB);

        DurableFiles.sync(Files.write(path.resolve("two"), incompressible));
        DurableFiles.sync(Files.write(path.resolve("three"), incompressible));
        assertThat(n1.stats(id).getVolumeCondition().getMessage()).contains("more than its capacity");
    }
}
