package berth.localcsi;

import static berth.localcsi.RequestParts.assertRefused;
import static berth.localcsi.RequestParts.directory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.csi.v1.GetSnapshotRequest;
import berth.csi.v1.Snapshot;
import berth.localcsi.os.SystemTools;
import berth.localcsi.store.RecordFiles;
import berth.localcsi.store.VolumeRecord;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.grpc.Status.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens a root in the first released format. Add a sample for each new format, and never edit an old one. */
class StoredFormatTest {
    private static final String DB = "vol-7bdc25d1694ef984782a1f2e3d4c";
    private static final String DISK = "vol-1044dec7206e8d7c9fbb5b6a7988";
    private static final String NIGHTLY = "snap-2a3b62b53ddb9f167b630a1b2c3d";

    @RegisterExtension
    final DriverHost host = new DriverHost();

    @BeforeEach
    void copySample() throws Exception {
        SystemTools.run("cp", "-R", Path.of(getClass().getResource("/format-1").toURI()), host.root());
    }

    @Test
    void volumesAndSnapshotsAreFoundByNameAndById() throws IOException {
        LocalCsiClient n1 = host.start("n1");
        Snapshot nightly = n1.controller
                .getSnapshot(
                        GetSnapshotRequest.newBuilder().setSnapshotId(NIGHTLY).build())
                .getSnapshot();
        String restored = n1.create(directory("restored").setVolumeContentSource(RequestParts.from(NIGHTLY)));

        assertThat(n1.create(directory("db").setVolumeContentSource(RequestParts.from(NIGHTLY))))
                .isEqualTo(DB);
        assertThat(n1.get(DISK).getVolume().getCapacityBytes()).isEqualTo(32 * RequestParts.MIB);
        assertThat(nightly.getCreationTime().getSeconds()).isEqualTo(1_790_000_000L);
        assertThat(host.data(restored).resolve("greeting.txt")).hasContent("hello from last night");
    }

    @Test
    void anAttachmentStillHoldsItsVolumeAndCanBeUndone() throws IOException {
        LocalCsiClient n2 = host.start("n2");

        assertRefused(Code.FAILED_PRECONDITION, "local-n1", () -> n2.controllerPublish(DB, RequestParts.WRITER));
        host.start("n1").controllerUnpublish(DB);
        n2.controllerPublish(DB, RequestParts.WRITER);

        assertThat(n2.get(DB).getStatus().getPublishedNodeIdsList()).containsExactly("local-n2");
    }

    @ParameterizedTest
    @ValueSource(strings = {DB, DISK})
    void aRecordIsWrittenAsItWasRead(String id) throws IOException {
        Path copy = host.folder().resolve("copy.json");

        RecordFiles.write(copy, RecordFiles.read(record(id), VolumeRecord.class));

        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree(copy.toFile()))
                .isEqualTo(json.readTree(record(id).toFile()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''             | damaged
            {"version": 1, | damaged
            {"version": 2} | newer berth
            """)
    void aRecordThatCannotBeReadCostsNoDataAndNoOtherVolume(String text, String words) throws IOException {
        Files.writeString(record(DB), text);
        LocalCsiClient n1 = host.start("n1");

        assertRefused(Code.INTERNAL, words, () -> n1.delete(DB));
        assertRefused(Code.INTERNAL, words, () -> n1.create(directory("db")));
        assertThat(host.data(DB).resolve("greeting.txt")).hasContent("hello");
        assertThat(n1.list(0, "").getEntriesList())
                .map(entry -> entry.getVolume().getVolumeId())
                .containsExactly(DISK);
    }

    @Test
    void aNewerRootIsNotTouched() throws IOException {
        Files.writeString(host.root().resolve("format"), "2\n");

        assertThatThrownBy(() -> host.start("n1")).hasMessageContaining("needs a newer berth");
    }

    private Path record(String id) {
        return host.data(id).resolveSibling("record.json");
    }
}
