package berth.activities.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.io.StartupException;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.TopologyRequest;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.model.spec.AttachmentSpec;
import berth.model.spec.MountOptions;
import berth.model.spec.VolumeSpec;
import berth.workflows.ledger.Holding;
import berth.workflows.ledger.KnownSteps;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.step.SendWindow;
import berth.workflows.step.VolumeOnNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
    private static final VolumeId DB = new VolumeId("db");
    private static final NodeId N1 = new NodeId("n1");
    private static final ExternalVolumeId DISK = new ExternalVolumeId("vol-1");
    private static final Instant MARK = Instant.parse("2026-01-01T00:00:00Z");

    @TempDir
    Path path;

    private DataFolder folder;
    private Ledger ledger;

    @BeforeEach
    void holdOne() {
        folder = DataFolder.open(path, new ClusterId("c"), N1);
        ledger = new Ledger(folder);
        ledger.willHold(DB, MARK, holding("a"));
    }

    @AfterEach
    void unlock() {
        folder.close();
    }

    @Test
    void attachmentsOutliveTheWorkerAndTheMarkOutlivesThem() {
        ledger.willHold(DB, MARK.plusSeconds(1), holding("b"));
        assertThat(new Ledger(folder).of(DB).orElseThrow().holding().attachments())
                .extracting(Holding.Use::uid)
                .containsExactly("a", "b");

        ledger.willUndo(DB, MARK.plusSeconds(2));
        ledger.undone(DB, null);
        ledger.flush(DB);

        assertThat(new Ledger(folder).of(DB)).contains(new LedgerEntry(1, DB, MARK.plusSeconds(2), null));
    }

    @Test
    void aStepIsRefusedUnlessItsRecordsKnowTheLastMark() {
        List<VolumeId> suspects = new ArrayList<>();
        ledger.onOlderStep(suspects::add);

        check(MARK, List.of(), 5);
        check(null, List.of(MARK), 5);
        assertThatThrownBy(() -> check(null, List.of(), -1)).hasMessageContaining("a fresh step follows");
        assertThat(suspects).isEmpty();

        assertThatThrownBy(() -> check(MARK.minusSeconds(1), List.of(MARK.plusSeconds(4)), 5))
                .hasMessageContaining("older than this host's ledger");
        assertThat(suspects).containsExactly(DB);
    }

    @Test
    void aWriteIsNotTakenForFailedBecauseTheUpkeepRepeatsIt() {
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> upkeep = CompletableFuture.runAsync(() -> {
            while (writing.get()) {
                ledger.saveAgain();
            }
        });
        try {
            for (int i = 0; i < 1000; i++) {
                ledger.willHold(DB, MARK.plusSeconds(i), holding("b"));
                ledger.undone(DB, null);
            }
        } finally {
            writing.set(false);
            upkeep.join();
        }
        ledger.flush(DB);

        assertThat(new Ledger(folder).of(DB)).contains(new LedgerEntry(1, DB, MARK.plusSeconds(999), null));
    }

    @Test
    void aLedgerThatCannotBeWrittenStopsANewMountButNoRepairAndNoUndo() throws IOException {
        Path inTheWay = Files.createDirectory(path.resolve("ledger/db.json.new"));

        assertThatThrownBy(() -> ledger.willHold(DB, MARK.plusSeconds(1), holding("b")))
                .hasMessageContaining("cannot write its ledger");
        assertThat(ledger.of(DB).orElseThrow().mark()).isEqualTo(MARK);
        ledger.willHold(DB, MARK.plusSeconds(2), holding("a"));
        ledger.willUndo(DB, MARK.plusSeconds(3));
        ledger.undone(DB, null);
        ledger.flush(DB);
        assertThat(new Ledger(folder).of(DB)).isEmpty();

        Files.delete(inTheWay);
        ledger.saveAgain();
        assertThat(new Ledger(folder).of(DB).orElseThrow().mark()).isEqualTo(MARK.plusSeconds(3));
    }

    @Test
    void anEntryOfTheFirstFormatIsRead() throws IOException {
        Files.writeString(
                path.resolve("ledger/old.json"), "{\"format\":1,\"volume\":\"old\",\"mark\":\"2026-01-01T00:00:00Z\"}");
        Files.writeString(
                path.resolve("ledger.json"),
                "{\"format\":1,\"seenAt\":\"2026-01-01T00:00:09Z\",\"fencedAt\":\"2026-01-01T00:00:00Z\"}");

        Ledger read = new Ledger(folder);

        assertThat(read.of(new VolumeId("old")).orElseThrow().mark()).isEqualTo(MARK);
        assertThat(read.lastContact()).contains(MARK.plusSeconds(9));
        assertThat(read.fencedAt()).isEqualTo(MARK);
    }

    @Test
    void aDamagedEntryIsSkippedAndANewerFormatIsRefusedByName() throws IOException {
        Files.writeString(path.resolve("ledger/empty.json"), "");
        Files.writeString(path.resolve("ledger/torn.json"), "{\"format\":1,\"vol");
        assertThat(new Ledger(folder).newestFirst())
                .extracting(LedgerEntry::volume)
                .containsExactly(DB);

        Files.writeString(path.resolve("ledger/later.json"), "{\"format\":2}");
        assertThatThrownBy(() -> new Ledger(folder))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("has format 2");
    }

    private void check(Instant confirmed, List<Instant> unanswered, int secondsAfterMark) {
        ledger.requireCurrent(
                new VolumeOnNode(
                        DB,
                        DISK,
                        path.toString(),
                        "boot-1",
                        true,
                        MountOptions.NONE,
                        Credentials.NONE,
                        new KnownSteps("uid", confirmed, unanswered, null)),
                SendWindow.opening(MARK.plusSeconds(secondsAfterMark), Duration.ofSeconds(1)));
    }

    private Holding holding(String name) {
        VolumeSpec spec = new VolumeSpec(
                new PluginName("p"),
                DISK,
                null,
                Map.of(),
                Map.of(),
                Map.of(),
                List.of(),
                MountOptions.NONE,
                Capacity.ANY,
                null,
                TopologyRequest.NONE,
                Credentials.NONE,
                Map.of(),
                null,
                null,
                null,
                null);
        return new Holding(
                new SavedVolume(DB, "uid", null, spec, DISK, Map.of(), List.of(), 0, false, false, Map.of()),
                new PlacementTerms(null, path.toString(), true, Capability.DEFAULT, false),
                Map.of(),
                List.of(new Holding.Use(
                        name,
                        new AttachmentName(name),
                        new AttachmentSpec(N1, false, null, false, null, Capability.DEFAULT),
                        MARK)));
    }
}
