package berth.localcsi;

import static berth.localcsi.RequestParts.image;
import static berth.localcsi.RequestParts.mount;
import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.csi.v1.VolumeContentSource;
import berth.localcsi.os.SystemTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UmaskTest {
    @RegisterExtension
    final DriverHost host = new DriverHost();

    @ParameterizedTest
    @CsvSource({"directory,ext4", "image,ext4", "image,xfs"})
    void anyUserReachesAVolumeAndItsCloneFromADriverUnderUmask077(String backing, String fsType) throws IOException {
        host.assumeImages(fsType);
        host.spawn("n1", host.folder());
        LocalCsiClient n1 = host.connect("n1");
        VolumeCapability capability = mount(Mode.SINGLE_NODE_WRITER, mount -> mount.setFsType(fsType));
        CreateVolumeRequest.Builder request = image("db", 16, capability).putParameters("backing", backing);
        String id = n1.create(request);
        assertAnyUserReads(n1.attach(id, capability));

        VolumeContentSource source = VolumeContentSource.newBuilder()
                .setVolume(VolumeContentSource.VolumeSource.newBuilder().setVolumeId(id))
                .build();
        String clone = n1.create(request.setName("clone").clearCapacityRange().setVolumeContentSource(source));
        assertAnyUserReads(n1.attach(clone, capability));
    }

    /** It starts in the target, since the folders above are the orchestrator's. */
    private static void assertAnyUserReads(Path target) throws IOException {
        SystemTools.run("chmod", "644", Files.writeString(target.resolve("row"), "one"));
        String script =
                "cd \"$0\" && exec setpriv --reuid 65534 --regid 65534 --clear-groups sh -c 'ls > /dev/null && cat row'";
        assertThat(SystemTools.run("sh", "-c", script, target)).isEqualTo("one");
    }
}
