package berth.localcsi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.csi.v1.CapacityRange;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.csi.v1.VolumeContentSource;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import java.util.function.Consumer;

/** Shorthand for the parts of requests. */
final class RequestParts {
    static final long MIB = 1 << 20;
    static final VolumeCapability WRITER = mount(Mode.SINGLE_NODE_WRITER);

    private RequestParts() {}

    static VolumeCapability mount(Mode mode) {
        return mount(mode, mount -> {});
    }

    static VolumeCapability mount(Mode mode, Consumer<VolumeCapability.MountVolume.Builder> settings) {
        VolumeCapability.Builder capability = VolumeCapability.newBuilder();
        capability.getAccessModeBuilder().setMode(mode);
        settings.accept(capability.getMountBuilder());
        return capability.build();
    }

    static VolumeCapability block(Mode mode) {
        return mount(mode).toBuilder()
                .setBlock(VolumeCapability.BlockVolume.getDefaultInstance())
                .build();
    }

    static CreateVolumeRequest.Builder directory(String name) {
        return CreateVolumeRequest.newBuilder().setName(name).addVolumeCapabilities(WRITER);
    }

    static CreateVolumeRequest.Builder image(String name, long mebibytes, VolumeCapability capability) {
        return CreateVolumeRequest.newBuilder()
                .setName(name)
                .putParameters("backing", "image")
                .setCapacityRange(atLeast(mebibytes * MIB))
                .addVolumeCapabilities(capability);
    }

    static CapacityRange atLeast(long bytes) {
        return CapacityRange.newBuilder().setRequiredBytes(bytes).build();
    }

    static VolumeContentSource from(String id) {
        VolumeContentSource.Builder source = VolumeContentSource.newBuilder();
        if (id.startsWith("snap-")) {
            source.getSnapshotBuilder().setSnapshotId(id);
        } else {
            source.getVolumeBuilder().setVolumeId(id);
        }
        return source.build();
    }

    static void assertRefused(Code code, String words, Runnable call) {
        assertThatThrownBy(call::run).isInstanceOfSatisfying(StatusRuntimeException.class, refusal -> {
            assertThat(refusal.getStatus().getDescription()).contains(words);
            assertThat(refusal.getStatus().getCode()).isEqualTo(code);
        });
    }
}
