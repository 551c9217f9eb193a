package berth.activities.node;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.testkit.os.Folders;
import berth.workflows.ledger.Holding;
import java.nio.file.Path;
import java.time.Instant;

/** Lets the benchmark make the write that an attach makes. It is in this package because that write is not public. */
public final class LedgerWrites implements AutoCloseable {
    private final DataFolder folder;
    private final Ledger ledger;
    private final Holding holding;

    /** @param sample a node worker's data folder with an attached volume, whose entry is the one that is written */
    public LedgerWrites(Path scratch, Path sample) {
        folder = DataFolder.open(scratch, new ClusterId("bench"), new NodeId("scratch"));
        Path entry = Folders.walk(sample.resolve("ledger")).stream()
                .filter(file ->
                        file.toString().endsWith(".json") && Folders.read(file).contains("attachments"))
                .findFirst()
                .orElseThrow();
        Folders.write(Folders.create(scratch.resolve("ledger")).resolve(entry.getFileName()), Folders.read(entry));
        ledger = new Ledger(folder);
        holding = ledger.newestFirst().get(0).holding();
    }

    public void writeOne() {
        ledger.willHold(holding.volume().id(), Instant.now(), holding);
    }

    @Override
    public void close() {
        folder.close();
    }
}
