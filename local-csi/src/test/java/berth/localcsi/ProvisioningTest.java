package berth.localcsi;

import static berth.localcsi.RequestParts.assertRefused;
import static berth.localcsi.RequestParts.block;
import static berth.localcsi.RequestParts.directory;
import static berth.localcsi.RequestParts.mount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.csi.v1.CapacityRange;
import berth.csi.v1.DeleteSnapshotRequest;
import berth.csi.v1.GetCapacityRequest;
import berth.csi.v1.ListSnapshotsRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.csi.v1.ValidateVolumeCapabilitiesRequest;
import berth.csi.v1.ValidateVolumeCapabilitiesResponse;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import io.grpc.Status.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProvisioningTest {
    @RegisterExtension
    final DriverHost host = new DriverHost();

    private LocalCsiClient n1;

    @BeforeEach
    void start() throws IOException {
        n1 = host.start("n1");
    }

    @Test
    void aNameGivesOneVolumeAndNeverAnOldId() {
        String first = n1.create(directory("../db one"));
        assertThat(first).matches("vol-[0-9a-f]+").isEqualTo(n1.create(directory("../db one")));

        n1.delete(first);
        assertThat(host.data(first)).doesNotExist();
        String second = n1.create(directory("../db one"));
        n1.delete(first);

        assertThat(second).isNotEqualTo(first);
        assertThat(n1.get(second).getVolume().getVolumeId()).isEqualTo(second);
    }

    @Test
    void aNameIsNotReusedWithOtherSettings() {
        String other = n1.create(directory("other"));
        n1.create(directory("db").setCapacityRange(RequestParts.atLeast(100)));

        assertRefused(
                Code.ALREADY_EXISTS,
                "100 bytes",
                () -> n1.create(directory("db").setCapacityRange(RequestParts.atLeast(101))));
        assertRefused(
                Code.ALREADY_EXISTS, "backing", () -> n1.create(directory("db").putParameters("backing", "image")));
        assertRefused(
                Code.ALREADY_EXISTS, "mode", () -> n1.create(directory("db").putParameters("mode", "700")));
        assertRefused(
                Code.ALREADY_EXISTS,
                "source",
                () -> n1.create(directory("db").setVolumeContentSource(RequestParts.from(other))));
    }

    @ParameterizedTest
    @CsvSource({
        "backing,tape,directory or image",
        "bakcing,image,Parameters are backing",
        "mode,rwx,octal",
        "uid,-1,number",
        "gid,9999999999,number"
    })
    void aBadParameterIsNamedAndLeavesNothing(String key, String value, String words) {
        assertRefused(
                Code.INVALID_ARGUMENT, words, () -> n1.create(directory("db").putParameters(key, value)));
        assertThat(host.root().resolve("volumes")).isEmptyDirectory();
    }

    @Test
    void parametersReadInAnyCaseAndSpacing() {
        String id = n1.create(directory("db")
                .putParameters(" Backing", "DIRECTORY ")
                .putParameters("csi.storage.k8s.io/pvc/name", "x"));

        assertThat(n1.get(id).getVolume().getVolumeContextMap()).containsEntry("backing", "directory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"password=hunter2", "noatime,hunter2", "logdev=/hunter2"})
    void anUnknownMountFlagIsRefusedWithoutBeingRepeated(String flag) {
        VolumeCapability capability = mount(
                Mode.SINGLE_NODE_WRITER, mount -> mount.addMountFlags("rw").addMountFlags(flag));

        assertThatThrownBy(() -> n1.create(directory("db").addVolumeCapabilities(capability)))
                .hasMessageContainingAll("INVALID_ARGUMENT", "Mount flag 2")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void validationConfirmsOnlyWhatTheVolumeCanDo() {
        ValidateVolumeCapabilitiesRequest.Builder request = ValidateVolumeCapabilitiesRequest.newBuilder()
                .setVolumeId(n1.create(directory("db")))
                .addVolumeCapabilities(mount(Mode.MULTI_NODE_MULTI_WRITER));
        assertThat(n1.controller
                        .validateVolumeCapabilities(request.build())
                        .getConfirmed()
                        .getVolumeCapabilitiesList())
                .isEqualTo(request.getVolumeCapabilitiesList());

        ValidateVolumeCapabilitiesResponse refusal = n1.controller.validateVolumeCapabilities(
                request.addVolumeCapabilities(block(Mode.SINGLE_NODE_WRITER)).build());
        assertThat(refusal.hasConfirmed()).isFalse();
        assertThat(refusal.getMessage()).contains("backing=image");
    }

    @Test
    void anIdNeverBecomesAPath() {
        String id = n1.create(directory("db"));
        String sneaky = "../volumes/" + id;

        n1.delete(sneaky);
        assertRefused(Code.NOT_FOUND, "no volume", () -> n1.get(sneaky));
        assertThat(host.data(id)).exists();
    }

    @Test
    void pagesSurviveTheDeletionOfTheirLastEntry() {
        List<String> ids = IntStream.range(0, 5)
                .mapToObj(i -> n1.create(directory("v" + i)))
                .sorted()
                .toList();
        n1.controllerPublish(ids.get(4), RequestParts.WRITER);

        ListVolumesResponse first = n1.list(2, "");
        n1.delete(ids.get(1));
        ListVolumesResponse rest = n1.list(3, first.getNextToken());

        assertThat(first.getEntriesList())
                .map(entry -> entry.getVolume().getVolumeId())
                .isEqualTo(ids.subList(0, 2));
        assertThat(rest.getEntriesList())
                .map(entry -> entry.getVolume().getVolumeId())
                .isEqualTo(ids.subList(2, 5));
        assertThat(rest.getNextToken()).isEmpty();
        assertThat(rest.getEntries(2).getStatus().getPublishedNodeIdsList()).containsExactly("local-n1");
        assertRefused(Code.ABORTED, "starting_token", () -> n1.list(0, "nonsense"));
    }

    @Test
    void aSnapshotKeepsItsMomentAndOutlivesItsVolume() throws IOException {
        String id = n1.create(directory("db").setCapacityRange(RequestParts.atLeast(1000)));
        Files.writeString(host.data(id).resolve("file"), "before");
        Files.createSymbolicLink(host.data(id).resolve("link"), host.folder());
        String snapshot = n1.snapshot("nightly", id);
        Files.writeString(host.data(id).resolve("file"), "after");
        String clone = n1.create(directory("clone").setVolumeContentSource(RequestParts.from(id)));
        n1.delete(id);

        String restored = n1.create(directory("restored").setVolumeContentSource(RequestParts.from(snapshot)));

        assertThat(host.data(restored).resolve("file")).hasContent("before");
        assertThat(host.data(restored).resolve("link")).isSymbolicLink();
        assertThat(host.data(clone).resolve("file")).hasContent("after");
        assertThat(n1.get(restored).getVolume().getCapacityBytes()).isEqualTo(1000);
        assertThat(n1.get(restored).getVolume().getContentSource()).isEqualTo(RequestParts.from(snapshot));
        assertThat(n1.snapshot("nightly", id)).isEqualTo(snapshot);
        assertRefused(Code.ALREADY_EXISTS, id, () -> n1.snapshot("nightly", clone));
        assertRefused(
                Code.OUT_OF_RANGE,
                "1000 bytes",
                () -> n1.create(directory("small")
                        .setVolumeContentSource(RequestParts.from(snapshot))
                        .setCapacityRange(CapacityRange.newBuilder().setLimitBytes(999))));
    }

    @Test
    void snapshotsAreListedByVolumeUntilDeleted() {
        String id = n1.create(directory("db"));
        String snapshot = n1.snapshot("one", id);
        n1.snapshot("two", n1.create(directory("other")));
        ListSnapshotsRequest request =
                ListSnapshotsRequest.newBuilder().setSourceVolumeId(id).build();

        assertThat(n1.controller.listSnapshots(request).getEntriesList())
                .map(entry -> entry.getSnapshot().getSnapshotId())
                .containsExactly(snapshot);
        n1.controller.deleteSnapshot(
                DeleteSnapshotRequest.newBuilder().setSnapshotId(snapshot).build());
        assertThat(n1.controller.listSnapshots(request).getEntriesList()).isEmpty();
    }

    @Test
    void growthNeverShrinksAndModifyChangesTheMode() throws IOException {
        String id = n1.create(directory("db").putModifiableParameters("mode", "0700"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(host.data(id))))
                .isEqualTo("rwx------");

        n1.modify(id, Map.of("mode", "770"));

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(host.data(id))))
                .isEqualTo("rwxrwx---");
        assertRefused(Code.INVALID_ARGUMENT, "Mutable parameters are", () -> n1.modify(id, Map.of("backing", "image")));
        assertThat(n1.expand(id, 2000).getNodeExpansionRequired()).isFalse();
        assertThat(n1.expand(id, 1000).getCapacityBytes()).isEqualTo(2000);
    }

    @Test
    void capacityIsZeroForWhatCannotBeMade() {
        GetCapacityRequest.Builder request = GetCapacityRequest.newBuilder();

        assertThat(n1.controller.getCapacity(request.build()).getAvailableCapacity())
                .isPositive();
        request.addVolumeCapabilities(block(Mode.SINGLE_NODE_WRITER));
        assertThat(n1.controller.getCapacity(request.build()).getAvailableCapacity())
                .isZero();
    }

    @Test
    void deleteTakesReadOnlyDirectoriesAndFollowsNoLink() throws IOException {
        String id = n1.create(directory("db"));
        Path outside = Files.writeString(
                Files.createDirectory(host.folder().resolve("outside")).resolve("file"), "kept");
        Path locked = Files.createDirectory(host.data(id).resolve("locked"));
        Files.createSymbolicLink(locked.resolve("link"), outside.getParent());
        Files.setPosixFilePermissions(locked, PosixFilePermissions.fromString("r-x------"));

        n1.delete(id);

        assertThat(host.root().resolve("work")).isEmptyDirectory();
        assertThat(outside).hasContent("kept");
    }

    @Test
    void missingDataIsAnAbnormalConditionAndIsNotMadeAnew() throws IOException {
        String id = n1.create(directory("db"));
        Files.delete(host.data(id));

        assertThat(n1.get(id).getStatus().getVolumeCondition().getAbnormal()).isTrue();
        assertRefused(Code.FAILED_PRECONDITION, "missing", () -> n1.attach(id, RequestParts.WRITER));
    }
}
