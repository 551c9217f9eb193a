package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import berth.client.rest.Answer;
import berth.client.rest.ApiException;
import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.files.Volume;
import berth.files.VolumeFiles;
import berth.model.text.Names;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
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
final class VolumeApply extends ClientCommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "HCL, JSON or YAML. - is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--dry-run", order = 1, description = "Show what would be sent. Needs no server.")
    private boolean dryRun;

    @Option(names = "--plugin", paramLabel = "NAME", order = 2, description = "Use this in place of the files' driver.")
    private @Nullable String plugin;

    @Option(names = "--literal", order = 3, description = "Take what looks like a template's placeholder as it stands.")
    private boolean literal;

    @Override
    int run() {
        VolumeFiles reader = new VolumeFiles(
                plugin == null ? null : Names.require(plugin, "--plugin"),
                literal,
                warning -> note("berth: warning: " + warning));
        Inputs inputs = new Inputs();
        for (String file : files) {
            try (InputStream in = inputs.open(file)) {
                reader.add(Inputs.nameOf(file), in);
            } catch (IOException e) {
                throw CommandFailure.cannot("read " + Inputs.nameOf(file), e);
            }
        }
        return dryRun ? preview(reader.volumes()) : apply(reader.volumes());
    }

    private int preview(List<Volume> volumes) {
        ArrayNode bodies = Json.array();
        Table table = new Table().row("ID", "ACTION", "PLUGIN", "SIZE", "ACCESS", "EXTERNAL ID", "FROM");
        for (Volume volume : volumes) {
            JsonNode body = volume.masked();
            bodies.add(body);
            table.row(
                    volume.id(),
                    body.has("externalId") ? "register" : "create",
                    text(body, "plugin"),
                    Cells.size(body.path("capacity").path("min")),
                    Views.capabilities(body),
                    text(body, "externalId"),
                    volume.origin());
        }
        return print(bodies, () -> table.print(out(), ""));
    }

    private int apply(List<Volume> volumes) {
        ArrayNode results = Json.array();
        boolean failed = false;
        boolean unfinished = false;
        for (Volume volume : volumes) {
            try {
                Answer answer = put(volume.id(), Route.volume(volume.id()), volume.body());
                results.add(answer.body());
                unfinished |= !answer.finished();
                if (answer.finished() && !json) {
                    say(Views.readiness(volume.id(), answer.body()));
                }
            } catch (ApiException e) {
                failed = true;
                report(volume.origin() + ": " + volume.id() + ": ", e);
                results.addObject().put("id", volume.id()).set("error", e.problem());
                if (wouldMeetEveryVolume(e) && results.size() < volumes.size()) {
                    note("Stopped with " + (volumes.size() - results.size()) + " more to apply. It is safe to apply"
                            + " the same files again.");
                    break;
                }
            }
        }
        print(results, () -> {});
        return failed ? Exit.FAILED : unfinished ? Exit.IN_PROGRESS : Exit.DONE;
    }

    private static boolean wouldMeetEveryVolume(ApiException refusal) {
        return !List.of(400, 409, 413, 422).contains(refusal.status());
    }
}
