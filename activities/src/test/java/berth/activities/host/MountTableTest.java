package berth.activities.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountTableTest {
    @Test
    void aFolderThatIsOnlyTheSourceOfAMountIsNoMountPoint() {
        MountTable table = new MountTable("""
                35 1 98:0 /data/a /mnt/elsewhere rw - ext4 /dev/sda rw
                36 1 98:0 /data/a /data/b rw - ext4 /dev/sda rw
                37 1 0:40 / /data/c\\134d\\040e rw - tmpfs /data/e rw
                38 1 0:41 / /database rw - tmpfs none rw
                """);

        assertThat(table.under(Path.of("/data"))).containsOnlyKeys("/data/b", "/data/c\\d e");
    }

    @Test
    void theMountThatCoversAnotherIsTheOneThatShows() {
        MountTable table = new MountTable("""
                41 40 0:51 / /data/a rw - tmpfs top rw
                40 1 0:50 / /data/a rw - tmpfs below rw
                """);

        assertThat(table.under(Path.of("/data")).get("/data/a").source()).isEqualTo("top");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"rw,noatime|rw,errors=remount-ro|false", "ro|rw|true", "rw|ro|true", "rw|rw,emergency_ro|true"})
    void aMountIsReadOnlyIfItOrItsFileSystemIs(String mount, String fileSystem, boolean readOnly) {
        assertThat(MountEntry.parse("1 0 8:1 / /a %s shared:3 - ext4 /dev/sda1 %s".formatted(mount, fileSystem))
                        .readOnly())
                .isEqualTo(readOnly);
    }

    @Test
    void twoFoldersOfOneNfsExportAreDifferentVolumes() {
        MountEntry volume = MountEntry.parse("1 0 0:60 / /a rw - nfs4 nas:/export/db rw");

        assertThat(volume.contains(MountEntry.parse("2 0 0:60 / /b rw - nfs4 nas:/export/db/wal rw")))
                .isTrue();
        assertThat(volume.contains(MountEntry.parse("3 0 0:60 / /c rw - nfs4 nas:/export/db2 rw")))
                .isFalse();
    }

    @Test
    void aWorkloadIsNamedByItsContainerOrElseItsUnit() {
        String id = "0123456789ab" + "c".repeat(52);

        assertThat(Workload.groupIn("0::/system.slice/docker-" + id + ".scope\n"))
                .isEqualTo(" of container 0123456789ab");
        assertThat(Workload.groupIn("0::/system.slice/postgresql@15-main.service\n"))
                .isEqualTo(" of unit postgresql@15-main.service");
        assertThat(Workload.groupIn("0::/\n")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "10737418240,200000,false,true",
        "10737418240,1500000,false,false",
        "10737418240,1500000,true,true",
        "0,0,false,false"
    })
    void aFileSystemIsFullBeforeItsLastBlockAndUntilThereIsRoom(
            long total, long available, boolean wasFull, boolean full) {
        assertThat(new MountProbe(null, total, available).full(wasFull)).isEqualTo(full);
    }
}
