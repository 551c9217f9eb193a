package berth.activities.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.activities.call.CallNotSentException;
import berth.io.StartupException;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import berth.workflows.protocol.Payloads;
import berth.workflows.step.VolumeOnNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    private static final ClusterId CLUSTER = new ClusterId("default");
    private static final NodeId N1 = new NodeId("n1");
    private static final VolumeId DB = new VolumeId("db");

    @TempDir
    Path folder;

    @Test
    void aFolderOfTheFirstFormatOpensWithItsWorkerIdAndItsPaths() throws IOException {
        Files.writeString(
                folder.resolve("node.json"),
                "{\"format\":1,\"cluster\":\"default\",\"node\":\"n1\",\"workerId\":\"w-1\"}");
        Files.writeString(
                Files.createDirectories(folder.resolve("volumes/db/held")).resolve("pg"),
                "{\"format\":1,\"volume\":\"db\",\"name\":\"pg\",\"bootId\":\"boot-1\",\"since\":\"2026-01-01T00:00:00Z\"}");
        try (DataFolder data = DataFolder.open(folder, CLUSTER, N1)) {
            assertThat(data.workerId()).isEqualTo("w-1");
            assertThat(data.of(DB).target(new AttachmentName("pg"))).isEqualTo(folder.resolve("volumes/db/at/pg"));
            assertThat(data.of(DB).stage()).isEqualTo(folder.resolve("volumes/db/stage"));
            // Its mounts are watched once their volumes have been read, and its records go with them.
            data.of(DB).removeTarget(new AttachmentName("pg"));
            assertThat(folder.resolve("volumes")).isEmptyDirectory();
        }
    }

    @Test
    void aFolderServesOneWorkerOfOneNode() {
        try (DataFolder first = DataFolder.open(folder, CLUSTER, N1)) {
            assertThatThrownBy(() -> DataFolder.open(first.path(), CLUSTER, N1))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("Another worker");
        }
        assertThatThrownBy(() -> DataFolder.open(folder, CLUSTER, new NodeId("n2")))
                .hasMessageContaining("belongs to node n1");
    }

    @Test
    void aStepCannotNameAnotherFolder() {
        try (DataFolder data = DataFolder.open(folder, CLUSTER, N1)) {
            VolumeOnNode elsewhere = new VolumeOnNode(
                    DB, new ExternalVolumeId("vol-1"), "/etc", null, true, MountOptions.NONE, Credentials.NONE, null);
            assertThatThrownBy(() -> data.of(elsewhere))
                    .isInstanceOf(CallNotSentException.class)
                    .hasMessageContaining("--data-dir");
        }
        assertThatThrownBy(() -> Payloads.JSON.readValue("{\"volume\":\"../../etc\"}", VolumeOnNode.class))
                .hasMessageContaining("not a valid name");
    }

    @Test
    void theLongestNamesStayWithinWhatEveryDriverMustTake() {
        Path volumes = Path.of("/" + "d".repeat(39), "volumes");
        assertThat(new VolumePaths(volumes, volumes, new VolumeId("v".repeat(128)))
                        .target(new AttachmentName("a".repeat(128)))
                        .toString())
                .hasSizeLessThanOrEqualTo(128);
    }

    @Test
    void aStagingFolderWithDataInItIsNeverRemoved() throws IOException {
        VolumePaths paths = new VolumePaths(folder, folder, DB);
        Path data = Files.writeString(Files.createDirectories(paths.stage()).resolve("row"), "kept");
        paths.removeStage();
        assertThat(data).hasContent("kept");
    }

    @Test
    void aPathIsClearWhenItIsGoneOrTheTableHasNoMountThere() throws IOException {
        VolumePaths paths = new VolumePaths(folder, folder, DB);
        AttachmentName pg = new AttachmentName("pg");
        Files.createDirectories(paths.target(pg));
        assertThat(paths.clearTarget(pg)).isTrue();
        assertThat(paths.target(pg)).doesNotExist();
        assertThat(paths.clearTarget(pg)).isTrue();

        Path data = Files.writeString(Files.createDirectories(paths.stage()).resolve("row"), "kept");
        assertThat(paths.clearStage()).isTrue();
        assertThat(data).hasContent("kept");
    }
}
