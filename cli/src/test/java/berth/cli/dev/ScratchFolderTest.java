package berth.cli.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.os.MountPoints;
import berth.testkit.os.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchFolderTest {
    @TempDir
    Path volume;

    @TempDir
    Path scratch;

    @Test
    void aLinkIsRemovedAndNotFollowed() throws IOException {
        Path data = Files.writeString(volume.resolve("data"), "kept");
        Files.createSymbolicLink(scratch.resolve("target"), volume);

        assertThat(ScratchFolder.delete(scratch)).isTrue();
        assertThat(scratch).doesNotExist();
        assertThat(data).hasContent("kept");
    }

    @Test
    void nothingIsDeletedWhileAVolumeIsMounted() throws IOException {
        Path data = Files.writeString(volume.resolve("data"), "kept");
        Path target = Files.createDirectory(scratch.resolve("a target"));
        assumeTrue(Programs.succeeds("mount", "--bind", volume.toString(), target.toString()), "may not mount");
        try {
            assertThat(ScratchFolder.delete(scratch)).isFalse();
            assertThat(data).hasContent("kept");
        } finally {
            MountPoints.unmount(target);
        }
    }
}
