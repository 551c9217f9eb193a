package berth.client.volume;

import berth.client.command.ClientCommand;
import berth.client.command.ExitCodes;
import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.client.volume.apply.ClusterDiff;
import berth.client.volume.apply.Comparison;
import berth.client.volume.apply.DiffReport;
import berth.client.volume.apply.NamespaceLabel;
import berth.files.definition.ClassDefinition;
import berth.files.definition.Definitions;
import berth.files.definition.VolumeDefinition;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.InvalidInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        description = {
            "Create, register or change the volumes in berth, Nomad or Kubernetes files.",
            "All files are read first. If one has a mistake, nothing is applied."
        },
        footer = {
            "  berth volume apply --dry-run volumes/*.hcl",
            "  berth volume apply --diff volumes/",
            "  berth volume apply --classes claim.yaml storageclass.yaml secret.yaml",
            "  kubectl get pv -o yaml | berth volume apply --plugin ebs -"
        })
final class ApplyCommand extends ClientCommand {
    private record Refused(String id, RawJson error) {}

    @Mixin
    private final ApplySources sources = new ApplySources();

    @Option(names = "--dry-run", order = 1, description = "Show what the files say. Asks no server.")
    private boolean dryRun;

    @Option(names = "--diff", order = 2, description = "Show what would change on the server, and change nothing.")
    private boolean diff;

    @Override
    protected int run() {
        if (dryRun && diff) {
            throw new InvalidInputException(
                    "--dry-run asks no server, and --diff does. Neither changes anything: give one.");
        }
        Definitions definitions = sources.read(this::warn);
        return dryRun ? preview(definitions) : diff ? compare(definitions) : apply(definitions);
    }

    private int preview(Definitions definitions) {
        List<RawJson> bodies = new ArrayList<>();
        Table table = new Table().row("ID", "ACTION", "PLUGIN", "SIZE", "ACCESS", "EXTERNAL ID", "FROM");
        for (ClassDefinition each : definitions.classes()) {
            table.row(each.name(), "class", each.body().plugin(), null, null, null, each.origin());
        }
        for (VolumeDefinition volume : definitions.volumes()) {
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
        print(bodies, () -> table.print(out(), ""));
        note("The server was not asked, so these may exist already or be refused. --diff shows what would change.");
        return ExitCodes.DONE;
    }

    private int compare(Definitions definitions) {
        List<Comparison> comparisons = ClusterDiff.compare(api(), definitions);
        print(comparisons, () -> DiffReport.lines(comparisons).forEach(this::say));
        note("Nothing was changed. No driver was asked, and one may still refuse what is new or changed.");
        return comparisons.stream().anyMatch(Comparison::wouldBeRefused) ? ExitCodes.FAILED : ExitCodes.DONE;
    }

    private int apply(Definitions definitions) {
        Set<String> toLabel = NamespaceLabel.checkAgainstCluster(api(), definitions.volumes());
        Map<String, ApiException> refusedClasses = saveClasses(definitions.classes());
        List<VolumeDefinition> volumes = definitions.volumes();
        List<Record> results = new ArrayList<>();
        boolean failed = !refusedClasses.isEmpty();
        boolean unfinished = false;
        for (VolumeDefinition volume : volumes) {
            String prefix = volume.origin() + ": " + volume.id() + ": ";
            ApiException ofClass = refusedClasses.get(volume.body().className());
            if (ofClass != null) {
                // A new volume would copy the class as it was before, and keep that copy.
                note("berth: " + prefix + "Not applied, since its class was refused.");
                results.add(new Refused(volume.id(), ofClass.json()));
                continue;
            }
            try {
                RawJson body = NamespaceLabel.body(volume, toLabel.contains(volume.id()));
                ApiAnswer<VolumeJson> answer = put(volume.id(), ApiRoute.volume(volume.id()), body);
                results.add(answer.json());
                unfinished |= !answer.finished();
                if (answer.finished() && !json) {
                    say(VolumeCommands.readiness(volume.id(), answer.body()));
                }
            } catch (ApiException e) {
                failed = true;
                report(prefix, e);
                results.add(new Refused(volume.id(), e.json()));
                if (wouldRefuseEverything(e) && results.size() < volumes.size()) {
                    note("Stopped with " + (volumes.size() - results.size()) + " more to apply. It is safe to apply"
                            + " the same files again.");
                    break;
                }
            }
        }
        print(results, () -> {});
        return failed ? ExitCodes.FAILED : unfinished ? ExitCodes.IN_PROGRESS : ExitCodes.DONE;
    }

    /** Returns the refusals, by class. */
    private Map<String, ApiException> saveClasses(List<ClassDefinition> classes) {
        Map<String, ApiException> refusals = new HashMap<>();
        for (ClassDefinition each : classes) {
            try {
                watch(each.name(), null, wait -> api().put(ApiRoute.volumeClass(each.name()), each.body(), wait));
                if (!json) {
                    say("Class " + each.name() + " is saved.");
                }
            } catch (ApiException e) {
                if (wouldRefuseEverything(e)) {
                    note("Stopped at class " + each.name() + ", before any volume was applied.");
                    throw e;
                }
                report(each.origin() + ": class " + each.name() + ": ", e);
                refusals.put(each.name(), e);
            }
        }
        return refusals;
    }

    private static boolean wouldRefuseEverything(ApiException refusal) {
        return !List.of(400, 409, 413, 422).contains(refusal.status());
    }
}
