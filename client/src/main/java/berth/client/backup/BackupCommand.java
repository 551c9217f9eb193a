package berth.client.backup;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.BackupRecordJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description =
                "Write the cluster's volumes, snapshots, schedules, classes and plugin settings to a file, with their secrets sealed.",
        footer = "  berth backup /var/backups/berth/prod.jsonl")
public final class BackupCommand extends ClientCommand {
    @Parameters(paramLabel = "FILE", description = "It is replaced only by a backup that is complete.")
    private String file = "";

    public record Summary(
            String file, int volumes, int snapshots, int classes, int plugins, int schedules, int skipped) {}

    @Override
    protected int run() {
        Map<String, Set<String>> names = new HashMap<>();
        RecordCounter counter = new RecordCounter(count -> note("Read " + count + " records."));
        ApiRoute<BackupRecordJson> route =
                ApiRoute.inCluster("backup", BackupRecordJson.class).with("limit", "250");
        try {
            BackupFile.write(
                    Path.of(file),
                    api().cluster(),
                    out -> api().forEach(route, item -> {
                        BackupRecordJson record = item.body();
                        if (item.json().text().length() > BackupFile.LONGEST_LINE) {
                            throw new CommandFailure("The record of " + record.kind() + " " + record.name()
                                    + " has over 1 MiB, and could not be restored. No backup was written.");
                        }
                        // A workflow that begins a new run during the backup is listed again.
                        if (names.computeIfAbsent(record.kind(), kind -> new HashSet<>())
                                .add(record.name())) {
                            Optional.ofNullable(record.reason()).ifPresent(this::warn);
                            out.accept(item.json());
                            counter.add(1);
                        }
                    }));
        } catch (IOException e) {
            throw CommandFailure.cannot("write " + file, e);
        }
        ToIntFunction<String> count = kind -> names.getOrDefault(kind, Set.of()).size();
        Summary summary = new Summary(
                file,
                count.applyAsInt(BackupRecordJson.VOLUME),
                count.applyAsInt(BackupRecordJson.SNAPSHOT),
                count.applyAsInt(BackupRecordJson.CLASS),
                count.applyAsInt(BackupRecordJson.PLUGIN),
                count.applyAsInt(BackupRecordJson.SCHEDULE),
                count.applyAsInt(BackupRecordJson.SKIPPED));
        return print(
                summary,
                () -> say("Wrote %s. Volumes: %d. Snapshots: %d. Classes: %d. Plugins with settings: %d. Schedules: %d."
                        .formatted(
                                file,
                                summary.volumes(),
                                summary.snapshots(),
                                summary.classes(),
                                summary.plugins(),
                                summary.schedules())));
    }
}
