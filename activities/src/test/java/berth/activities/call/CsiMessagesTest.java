package berth.activities.call;

import static berth.activities.testing.ScriptedDriver.message;
import static org.assertj.core.api.Assertions.assertThat;

import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.VolumeCapability;
import berth.model.csi.AccessMode;
import berth.model.csi.AccessType;
import berth.model.csi.Capability;
import berth.model.csi.Fingerprint;
import berth.model.spec.MountOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CsiMessagesTest {
    private static final MountOptions MOUNT = new MountOptions("xfs", List.of(), "1000");
    private static final ResolvedSecrets FLAGS = new ResolvedSecrets(Map.of(), List.of("password=x"));

    @Test
    void theNewerModesAndTheMountGroupGoOnlyToADriverThatAdvertisesThem() {
        assertThat(capability(AccessType.MOUNT))
                .isEqualTo(message(
                        VolumeCapability.class,
                        "mount { fs_type: 'xfs' mount_flags: 'password=x' } access_mode { mode: SINGLE_NODE_WRITER }"));
        assertThat(capability(AccessType.MOUNT, "SINGLE_NODE_MULTI_WRITER", "VOLUME_MOUNT_GROUP"))
                .isEqualTo(message(VolumeCapability.class, """
                mount { fs_type: 'xfs' mount_flags: 'password=x' volume_mount_group: '1000' }
                access_mode { mode: SINGLE_NODE_SINGLE_WRITER }"""));
    }

    @Test
    void aBlockVolumeCarriesNoMountOptions() {
        assertThat(capability(AccessType.BLOCK))
                .isEqualTo(message(VolumeCapability.class, "block {} access_mode { mode: SINGLE_NODE_WRITER }"));
    }

    private static VolumeCapability capability(AccessType type, String... advertised) {
        Fingerprint driver = new Fingerprint("disk", "1", Set.of(), Set.of(advertised));
        return CsiMessages.capability(new Capability(AccessMode.SINGLE_NODE_SINGLE_WRITER, type), MOUNT, FLAGS, driver);
    }
}
