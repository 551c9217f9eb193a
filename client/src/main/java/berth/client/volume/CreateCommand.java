package berth.client.volume;

import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "create",
        description = "Create a volume: empty, restored from a snapshot, or cloned.",
        footer = {
            "  berth volume create db --plugin local --size 10GiB",
            "  berth volume create db --class fast --node n1 --chown 999:999",
            "  berth volume create db-copy --plugin ebs --from-snapshot nightly --topology zone=a",
            "  berth volume create share --plugin ceph --access-mode multi-node-multi-writer \\",
            "      --parameter pool=fast --secret-file userKey=ceph.key"
        })
final class CreateCommand extends NewVolumeCommand {
    @Option(
            names = "--preferred-topology",
            paramLabel = "KEY=VALUE,...",
            order = 18,
            description = "A place to prefer. Repeatable, best first.")
    private List<String> preferred = new ArrayList<>();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            order = 19,
            description = "The name to give the driver, which reuses a volume that has it (a unique one).")
    private @Nullable String name;

    @Option(names = "--from-snapshot", paramLabel = "NAME", order = 20, description = "Restore this snapshot.")
    private @Nullable String snapshot;

    @Option(names = "--from-volume", paramLabel = "ID", order = 21, description = "Clone this volume.")
    private @Nullable String volume;

    @Option(
            names = "--from-external-snapshot",
            paramLabel = "ID",
            order = 22,
            description = "Restore a snapshot by the driver's ID.")
    private @Nullable String externalSnapshot;

    @Option(
            names = "--from-external-volume",
            paramLabel = "ID",
            order = 23,
            description = "Clone a volume by the driver's ID.")
    private @Nullable String externalVolume;

    @Override
    void complete(VolumeBodyBuilder body) {
        body.name(name)
                .preferredTopology(NewVolumeOptions.topologies(preferred, "--preferred-topology"))
                .fromSnapshot(snapshot)
                .fromVolume(volume)
                .fromExternalSnapshot(externalSnapshot)
                .fromExternalVolume(externalVolume);
        if (body.sourceCount() > 1) {
            throw new InvalidInputException("A volume has one source. Give one --from option.");
        }
    }
}
