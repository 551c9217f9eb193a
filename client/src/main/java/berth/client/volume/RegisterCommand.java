package berth.client.volume;

import berth.client.command.KeyValueOptions;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "register",
        description = "Take over a volume that exists on the storage.",
        footer = {
            "  berth volume register db --plugin ebs --external-id vol-0a1b --fs-type ext4",
            "  berth volume register media --plugin nfs --external-id media \\",
            "      --access-mode multi-node-multi-writer --context server=nas --context share=/media"
        })
final class RegisterCommand extends NewVolumeCommand {
    @Option(
            names = "--external-id",
            required = true,
            paramLabel = "ID",
            order = 2,
            description = "The driver's ID for it. `berth plugin volumes` lists them.")
    private String externalId = "";

    @Option(
            names = "--context",
            paramLabel = "KEY=VALUE",
            order = 3,
            description = "What the driver needs to know to mount it. Repeatable.")
    private List<String> context = new ArrayList<>();

    @Override
    void complete(VolumeBodyBuilder body) {
        if (externalId.isBlank()) {
            throw new InvalidInputException("--external-id is empty. Give the driver's ID for the volume.");
        }
        body.externalId(externalId).context(KeyValueOptions.parse(context, "--context"));
    }
}
