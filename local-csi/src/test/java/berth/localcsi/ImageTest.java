package berth.localcsi;

import static berth.localcsi.RequestParts.assertRefused;
import static berth.localcsi.RequestParts.block;
import static berth.localcsi.RequestParts.image;
import static berth.localcsi.RequestParts.mount;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.csi.v1.CapacityRange;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.localcsi.os.DurableFiles;
import berth.localcsi.os.FileSystemType;
import berth.localcsi.os.SystemTools;
import io.grpc.Status.Code;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageTest {
    private static final long MIB = RequestParts.MIB;
    private static final VolumeCapability RAW = block(Mode.SINGLE_NODE_MULTI_WRITER);

    @RegisterExtension
    final DriverHost host = new DriverHost();

    private LocalCsiClient n1;

    private VolumeCapability start(String fsType) throws IOException {
        host.assumeImages(fsType);
        n1 = host.start("n1");
        return mount(Mode.SINGLE_NODE_WRITER, mount -> mount.setFsType(fsType));
    }

    @Test
    void theSizeIsEnforced() throws IOException {
        VolumeCapability ext4 = start("ext4");
        String id = n1.create(image("db", 16, ext4));
        Path file = n1.attach(id, ext4).resolve("file");

        assertThatThrownBy(() -> Files.write(file, new byte[(int) (17 * MIB)])).hasMessageContaining("No space left");
        assertThat(n1.stats(id).getUsage(0).getUsed()).isBetween(8 * MIB, 16 * MIB);
        assertThat(n1.stats(id).getUsage(1).getUsed()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ext4", "xfs"})
    void aFullVolumeIsAbnormalUntilThereIsRoom(String fsType) throws IOException {
        VolumeCapability capability = start(fsType);
        String id = n1.create(image("db", 16, capability));
        Path file = n1.attach(id, capability).resolve("file");
        assertThat(n1.stats(id).getVolumeCondition().getAbnormal()).isFalse();

        assertThat(SystemTools.attempt("dd", "if=/dev/zero", "of=" + file, "bs=64M")
                        .output())
                .contains("No space left");
        assertThat(n1.stats(id).getVolumeCondition().getMessage()).isEqualTo("The volume is full.");

        Files.write(file, new byte[0]);
        Awaitility.await().until(() -> !n1.stats(id).getVolumeCondition().getAbnormal());
    }

    @Test
    void sizesThatCannotBeServedAreRefused() throws IOException {
        VolumeCapability xfs = start("xfs");
        CapacityRange tiny = CapacityRange.newBuilder().setLimitBytes(64 * MIB).build();

        assertRefused(
                Code.OUT_OF_RANGE,
                "Raise the limit",
                () -> n1.create(image("db", 0, xfs).setCapacityRange(tiny)));
        assertRefused(
                Code.OUT_OF_RANGE,
                "larger than the disk",
                () -> n1.create(image("db", 0, xfs).setCapacityRange(RequestParts.atLeast(Long.MAX_VALUE))));
        assertRefused(
                Code.INVALID_ARGUMENT,
                "ext4 or xfs",
                () -> n1.create(image("db", 16, mount(Mode.SINGLE_NODE_WRITER, mount -> mount.setFsType("ntfs")))));
        assertThat(n1.get(n1.create(image("db", 1, xfs))).getVolume().getCapacityBytes())
                .isEqualTo(300 * MIB);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ext4", "xfs"})
    void aMountedFileSystemGrows(String fsType) throws IOException {
        VolumeCapability capability = start(fsType);
        assumeTrue(FileSystemType.named(fsType).growsWhileMounted(), "needs CAP_SYS_RESOURCE");
        String id = n1.create(image("db", 300, capability));
        n1.attach(id, capability);

        assertThat(n1.expand(id, 600 * MIB).getNodeExpansionRequired()).isTrue();
        assertThat(n1.expandOnNode(id)).isEqualTo(600 * MIB);

        assertThat(n1.stats(id).getUsage(0).getTotal()).isBetween(500 * MIB, 600 * MIB);
    }

    @Test
    void ext4ThatMayNotGrowMountedSaysSoAndGrowsAtTheNextAttach() throws IOException {
        VolumeCapability ext4 = start("ext4");
        assumeFalse(FileSystemType.EXT4.growsWhileMounted(), "needs a root without CAP_SYS_RESOURCE");
        String id = n1.create(image("db", 16, ext4));
        n1.attach(id, ext4);
        n1.expand(id, 64 * MIB);

        assertRefused(Code.FAILED_PRECONDITION, "CAP_SYS_RESOURCE", () -> n1.expandOnNode(id));
        n1.detach(id);
        n1.attach(id, ext4);

        assertThat(n1.expandOnNode(id)).isEqualTo(64 * MIB);
        assertThat(n1.stats(id).getUsage(0).getTotal()).isGreaterThan(48 * MIB);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ext4", "xfs"})
    void copiesOfAMountedVolumeHoldUnsyncedWritesAndMountBesideIt(String fsType) throws IOException {
        VolumeCapability capability = start(fsType);
        String id = n1.create(image("db", 300, capability));
        Path file = Files.writeString(n1.attach(id, capability).resolve("file"), "before");
        String snapshot = n1.snapshot("nightly", id);
        Files.writeString(file, "after");

        String clone = n1.create(image("clone", 0, capability).setVolumeContentSource(RequestParts.from(id)));
        String restored =
                n1.create(image("restored", 600, capability).setVolumeContentSource(RequestParts.from(snapshot)));

        assertThat(n1.attach(clone, capability).resolve("file")).hasContent("after");
        assertThat(n1.attach(restored, capability).resolve("file")).hasContent("before");
        assertThat(n1.stats(restored).getUsage(0).getTotal()).isGreaterThan(500 * MIB);
        List.of(id, clone, restored).forEach(n1::detach);
        host.assertNothingAttached();
    }

    @Test
    void aFileSystemIsNeverFormattedAgain() throws IOException {
        VolumeCapability xfs = start("xfs");
        String id = n1.create(image("db", 300, xfs));
        // Made behind the driver's back, so that only the probe protects it.
        SystemTools.run("mkfs.ext4", "-q", "-E", "lazy_journal_init=1", "-L", "theirs", host.data(id));

        assertRefused(Code.FAILED_PRECONDITION, "holds ext4, not xfs", () -> n1.attach(id, xfs));

        host.assertNothingAttached();
        assertThat(SystemTools.run("blkid", "--probe", host.data(id))).contains("theirs");
    }

    @Test
    void rawDataIsNeverFormatted() throws IOException {
        VolumeCapability ext4 = start("ext4");
        String id = n1.create(image("db", 16, RAW));
        write(n1.attach(id, RAW), "raw");
        n1.detach(id);

        assertRefused(Code.FAILED_PRECONDITION, "raw data", () -> n1.attach(id, ext4));
        assertThat(read(host.data(id), 3)).isEqualTo("raw");
    }

    @Test
    void aFailedMountLeavesNoLoopDevice() throws IOException {
        start("ext4");
        VolumeCapability wrongFlag = mount(Mode.SINGLE_NODE_WRITER, mount -> mount.addMountFlags("nouuid"));
        String id = n1.create(image("db", 16, wrongFlag));

        assertRefused(Code.FAILED_PRECONDITION, "mount flags", () -> n1.attach(id, wrongFlag));
        host.assertNothingAttached();
    }

    @Test
    void aBlockDeviceGrowsIsReadOnlyWhenAskedAndReturnsAfterAReboot() throws Exception {
        start("ext4");
        String id = n1.create(image("db", 16, RAW));
        write(n1.attach(id, RAW), "raw");
        host.reboot();
        n1 = host.start("n1");
        Path device = n1.attach(id, RAW);
        Path reader = n1.publish(id, "reader", RAW, true);

        n1.expand(id, 32 * MIB);
        n1.expandOnNode(id);

        assertThat(read(reader, 3)).isEqualTo("raw");
        assertThatThrownBy(() -> write(reader, "no")).isInstanceOf(IOException.class);
        assertThat(SystemTools.run("blockdev", "--getsize64", device, reader).lines())
                .containsOnly(String.valueOf(32 * MIB));
        n1.unpublish(id, "reader");
        n1.detach(id);
        assertThat(device).doesNotExist();
        host.assertNothingAttached();
    }

    @Test
    void aDeviceThatIsStillOpenIsNotHandedToAnotherNode() throws IOException {
        start("ext4");
        String id = n1.create(image("db", 16, RAW));
        n1.attach(id, RAW);

        try (FileChannel open = FileChannel.open(Path.of(host.loopDevices().get(0)))) {
            n1.unpublish(id, "main");
            assertRefused(Code.FAILED_PRECONDITION, "still open", () -> n1.controllerUnpublish(id));
            assertThat(open.size()).isEqualTo(16 * MIB);
        }
        n1.detach(id);
        host.assertNothingAttached();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ext4", "xfs"})
    void aWritableDeviceIsCopiedOnlyByReflink(String rootFileSystem) throws IOException {
        host.assumeImages(rootFileSystem);
        Path disk = host.folder().resolve("disk");
        DurableFiles.extend(disk, 300 * MIB);
        FileSystemType.named(rootFileSystem).format(disk);
        SystemTools.run(
                "mount", "-o", "loop", disk, Files.createDirectory(host.folder().resolve("mounted")));
        host.moveRootTo(host.folder().resolve("mounted/root"));
        n1 = host.start("n1");
        String id = n1.create(image("db", 16, RAW));
        write(n1.attach(id, RAW), "raw");

        if (rootFileSystem.equals("ext4")) {
            assertRefused(Code.FAILED_PRECONDITION, "Detach it first", () -> n1.snapshot("nightly", id));
            n1.detach(id);
        }
        String restored = n1.create(
                image("restored", 0, RAW).setVolumeContentSource(RequestParts.from(n1.snapshot("nightly", id))));

        assertThat(read(n1.attach(restored, RAW), 3)).isEqualTo("raw");
    }

    private static void write(Path device, String text) throws IOException {
        try (FileChannel channel = FileChannel.open(device, StandardOpenOption.WRITE)) {
            channel.write(UTF_8.encode(text));
        }
    }

    private static String read(Path device, int bytes) throws IOException {
        try (InputStream input = Files.newInputStream(device)) {
            return new String(input.readNBytes(bytes), UTF_8);
        }
    }
}
