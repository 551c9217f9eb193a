package berth.client.volume;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import berth.client.command.ExitCodes;
import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.files.VolumeFiles;
import berth.files.definition.VolumeDefinition;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.Names;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = {
            "Create, register or change the volumes in berth, Nomad or Kubernetes files.",
            "All files are read first. If one has a mistake, nothing is applied."
        },
        footer = {
            "  berth volume apply --dry-run volumes/*.hcl",
            "  berth volume apply claim.yaml storageclass.yaml secret.yaml",
            "  kubectl get pv -o yaml | berth volume apply --plugin ebs -"
        })
final class ApplyCommand extends ClientCommand {
    private record Refused(String id, RawJson error) {}

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "HCL, JSON or YAML. - is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--dry-run", order = 1, description = "Show what would be sent. Needs no server.")
    private boolean dryRun;

    @Option(names = "--plugin", paramLabel = "NAME", order = 2, description = "Use this in place of the files' driver.")
    private @Nullable String plugin;

    @Option(names = "--literal", order = 3, description = "Take what looks like a template's placeholder as it stands.")
    private boolean literal;

    @Override
    protected int run() {
        VolumeFiles reader =
                new VolumeFiles(plugin == null ? null : Names.require(plugin, "--plugin"), literal, this::warn);
        InputFiles inputs = new InputFiles();
        for (String file : files) {
            try (InputStream in = inputs.open(file)) {
                reader.add(InputFiles.nameOf(file), in);
            } catch (IOException e) {
                throw CommandFailure.cannot("read " + InputFiles.nameOf(file), e);
            }
        }
        return dryRun ? preview(reader.volumes()) : apply(reader.volumes());
    }

    private int preview(List<VolumeDefinition> volumes) {
        List<RawJson> bodies = new ArrayList<>();
        Table table = new Table().row("ID", "ACTION", "PLUGIN", "SIZE", "ACCESS", "EXTERNAL ID", "FROM");
        for (VolumeDefinition volume : volumes) {
            VolumeBody body = volume.body();
            bodies.add(RawJson.of(Map.of("id", volume.id())).patchedWith(body).patchedWith(volume.masks()));
            table.row(
                    volume.id(),
                    body.externalId() != null ? "register" : "create",
                    body.plugin(),
                    CellFormat.size(
                            body.capacity() == null ? null : body.capacity().min()),
                    CellFormat.capabilities(body.capabilities()),
                    body.externalId(),
                    volume.origin());
        }
        return print(bodies, () -> table.print(out(), ""));
    }

    private int apply(List<VolumeDefinition> volumes) {
        List<Record> results = new ArrayList<>();
        boolean failed = false;
        boolean unfinished = false;
        for (VolumeDefinition volume : volumes) {
            try {
                ApiAnswer<VolumeJson> answer = put(volume.id(), ApiRoute.volume(volume.id()), volume.body());
                results.add(answer.json());
                unfinished |= !answer.finished();
                if (answer.finished() && !json) {
                    say(VolumeCommands.readiness(volume.id(), answer.body()));
                }
            } catch (ApiException e) {
                failed = true;
                report(volume.origin() + ": " + volume.id() + ": ", e);
                results.add(new Refused(volume.id(), e.json()));
                if (wouldRefuseEveryVolume(e) && results.size() < volumes.size()) {
                    note("Stopped with " + (volumes.size() - results.size()) + " more to apply. It is safe to apply"
                            + " the same files again.");
                    break;
                }
            }
        }
        print(results, () -> {});
        return failed ? ExitCodes.FAILED : unfinished ? ExitCodes.IN_PROGRESS : ExitCodes.DONE;
    }

    private static boolean wouldRefuseEveryVolume(ApiException refusal) {
        return !List.of(400, 409, 413, 422).contains(refusal.status());
    }
}
