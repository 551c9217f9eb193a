package berth.client.backup;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import berth.client.output.CellFormat;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.model.rest.cluster.BackupRecordJson;
import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.cluster.RestoredJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Put back the records of a backup that the cluster lacks. Adding a volume freezes it.",
        footer = {"  berth restore prod.jsonl --dry-run", "  berth restore prod.jsonl"})
public final class RestoreCommand extends ClientCommand {
    private static final int RECORDS_PER_REQUEST = 100;

    @Parameters(paramLabel = "FILE", description = "A file that `berth backup` wrote.")
    private String file = "";

    @Option(names = "--dry-run", order = 1, description = "Only print what would be added, and what differs.")
    private boolean dryRun;

    /** {@code notes} are the outcomes that are worth a line. */
    public record Summary(boolean dryRun, Map<String, Integer> counts, List<RestoredJson.Outcome> notes) {}

    public record Batch(List<RawJson> records) {}

    @Override
    protected int run() {
        RecordCounter all = new RecordCounter(count -> {});
        String cluster = read(record -> all.add(1)).cluster();
        if (!api().cluster().equals(cluster)) {
            throw new CommandFailure(
                    "%s is a backup of cluster %s, and two clusters must not share disks. Restore it with --cluster %s."
                            .formatted(file, cluster, cluster));
        }
        // The whole file is tried first, so that a missing key changes nothing.
        Summary summary = send(true, all.count());
        if (!dryRun) {
            summary = send(false, all.count());
        }
        Map<String, Integer> counts = summary.counts();
        return print(summary, () -> {
            say("%s: %d. Already there: %d. Different, and left as they are: %d."
                    .formatted(
                            dryRun ? "To add" : "Added",
                            counts.getOrDefault(RestoredJson.ADDED, 0),
                            counts.getOrDefault(RestoredJson.PRESENT, 0),
                            counts.getOrDefault(RestoredJson.DIFFERS, 0)));
            if (!dryRun
                    && ClusterJson.FROZEN.equals(api().get(ApiRoute.cluster()).state())) {
                say(
                        "The cluster is frozen. Once `berth cluster recovery` shows every host's report, run `berth cluster thaw`.");
            }
        });
    }

    private Summary send(boolean onlyCheck, long total) {
        Summary summary = new Summary(dryRun, new TreeMap<>(), new ArrayList<>());
        RecordCounter counter = new RecordCounter(
                count -> note((onlyCheck ? "Checked " : "Restored ") + count + " of " + total + " records."));
        List<RawJson> batch = new ArrayList<>();
        Runnable flush = () -> {
            api()
                    .post(
                            ApiRoute.inCluster("restore", RestoredJson.class).withFlag("dryRun", onlyCheck),
                            new Batch(batch),
                            ApiClient.LONGEST_WAIT)
                    .body()
                    .outcomes()
                    .stream()
                    .filter(each -> onlyCheck == dryRun)
                    .forEach(each -> tally(each, summary));
            counter.add(batch.size());
            batch.clear();
        };
        read(record -> {
            int length =
                    batch.stream().mapToInt(each -> each.text().length() + 1).sum()
                            + record.text().length();
            if (batch.size() == RECORDS_PER_REQUEST || length > BackupFile.LONGEST_LINE) {
                flush.run();
            }
            batch.add(record);
        });
        flush.run();
        return summary;
    }

    private void tally(RestoredJson.Outcome each, Summary summary) {
        summary.counts().merge(each.outcome(), 1, Integer::sum);
        if (each.reason() == null && !(dryRun && RestoredJson.ADDED.equals(each.outcome()))) {
            return;
        }
        if (json) {
            summary.notes().add(each);
        } else if (BackupRecordJson.SKIPPED.equals(each.kind())) {
            warn(CellFormat.text(each.reason()));
        } else {
            say(
                    each.reason() == null
                            ? "Would add " + each.kind() + " " + each.name() + "."
                            : "The " + each.kind() + " " + each.name() + " differs. " + each.reason());
        }
    }

    private BackupFile.Header read(Consumer<RawJson> visitor) {
        try {
            return BackupFile.read(Path.of(file), visitor);
        } catch (IOException e) {
            throw CommandFailure.cannot("read " + file, e);
        }
    }
}
