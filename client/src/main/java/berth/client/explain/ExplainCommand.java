package berth.client.explain;

import berth.client.command.ReportCommand;
import berth.client.output.CellFormat;
import berth.client.output.CommonTables;
import berth.client.output.Table;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.model.problem.ProblemCode;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.common.CallErrorJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.EventJson;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Say who holds a volume, what it did lately, what it waits for, and what would resolve that.",
        footer = {"  berth explain db", "  berth explain db --json | jq -r '.remedies[].command'"})
public final class ExplainCommand extends ReportCommand {
    private static final int MOST_AT_ONCE = 1000;

    private record Explanation(RawJson volume, List<RawJson> timeline, List<Remedy> remedies) {}

    private record Past(RawJson problem, List<RawJson> timeline) {}

    private record Termination(RawJson problem, List<Remedy> remedies) {}

    @Parameters(paramLabel = "VOLUME", description = "The volume.")
    private String id = "";

    @Option(names = "--last", paramLabel = "N", order = 1, description = "How many steps to show (15).")
    private int last = 15;

    @Override
    protected int report() {
        if (last < 0) {
            throw new InvalidInputException("--last is negative. Give a number of steps.");
        }
        ApiAnswer<VolumeJson> answer;
        try {
            answer = api().getAnswer(ApiRoute.volume(id));
        } catch (ApiException e) {
            if (e.is(ProblemCode.VOLUME_TERMINATED)) {
                return explainTermination(e);
            }
            List<ApiAnswer<EventJson>> past = e.is(ProblemCode.UNKNOWN_VOLUME) ? timeline() : List.of();
            if (past.isEmpty()) {
                throw e;
            }
            return print(new Past(e.json(), past.stream().map(ApiAnswer::json).toList()), () -> {
                say("Volume " + id + " does not exist any more.");
                section("Timeline", table(past.stream().map(ApiAnswer::body).toList()));
            });
        }
        VolumeJson volume = answer.body();
        List<ApiAnswer<EventJson>> timeline = timeline();
        Set<String> unreachable = unreachableAmong(volume.attachments());
        RemedyFinder finder = new RemedyFinder(volume, api().cluster(), connection.flagsGiven(), unreachable);
        List<Remedy> remedies = new ArrayList<>(finder.forVolume());
        for (AttachmentJson attachment : volume.attachments()) {
            finder.forAttachment(attachment).forEach(remedy -> remedies.add(remedy.about(attachment.name())));
        }
        return print(
                new Explanation(
                        answer.json(), timeline.stream().map(ApiAnswer::json).toList(), remedies),
                () -> {
                    describeVolume(volume, finder);
                    volume.attachments().forEach(each -> describeAttachment(each, unreachable, finder));
                    if (!timeline.isEmpty()) {
                        section(
                                "Timeline",
                                table(timeline.stream().map(ApiAnswer::body).toList()));
                    }
                    if (volume.traceUrl() != null) {
                        say("");
                        say("Trace: " + volume.traceUrl());
                    }
                });
    }

    private List<ApiAnswer<EventJson>> timeline() {
        ApiRoute<EventJson> route = ApiRoute.volume(id).then("timeline", EventJson.class);
        List<ApiAnswer<EventJson>> events = ifAvailable("timeline", () -> {
            try {
                return api().listAnswers(
                                last > MOST_AT_ONCE ? route : route.with("last", String.valueOf(Math.max(1, last))));
            } catch (ApiException e) {
                if (e.is(ProblemCode.MALFORMED)) {
                    return api().listAnswers(route); // An API of 0.1.0 does not know the parameter.
                }
                if (e.is(ProblemCode.UNKNOWN_VOLUME)) {
                    return List.of();
                }
                throw e;
            }
        });
        return events.subList(Math.max(0, events.size() - last), events.size());
    }

    private int explainTermination(ApiException terminated) {
        List<Remedy> remedies = RemedyFinder.forTerminatedWorkflow(id, connection.flagsGiven());
        return print(new Termination(terminated.json(), remedies), () -> {
            say(terminated.getMessage());
            advise(remedies);
        });
    }

    private void describeVolume(VolumeJson volume, RemedyFinder remedies) {
        List<AttachmentJson> attachments = volume.attachments();
        String holders = attachments.stream()
                .filter(each ->
                        AttachmentJson.ATTACHED.equals(each.state()) || AttachmentJson.DETACHING.equals(each.state()))
                .map(each -> "attachment " + each.name() + " on " + each.node())
                .collect(Collectors.joining(", "));
        boolean waits = volume.waitingFor() != null || attachments.stream().anyMatch(each -> each.waitingFor() != null);
        say("Volume " + id + " (plugin " + volume.plugin() + ") is " + volume.state() + ". "
                + (holders.isEmpty() ? "Nobody holds it." : "It is held by " + holders + ".")
                + (waits ? "" : " Nothing is waiting."));
        Table details = new Table().field("Condition", CellFormat.condition(volume.condition()));
        CommonTables.withProgress(details, volume).print(out(), "  ");
        advise(remedies.forVolume());
    }

    private void describeAttachment(AttachmentJson attachment, Set<String> unreachable, RemedyFinder remedies) {
        String node = attachment.node();
        Table details = new Table()
                .field("Since", CellFormat.time(attachment.since()))
                .field("Owner", attachment.owner())
                .field("Path", attachment.path())
                .field("Condition", CellFormat.condition(attachment.condition()))
                .field("Restored", CellFormat.time(attachment.restoredAt()))
                .field("Queued behind", attachment.queuedBehind())
                .field("Trace of the wait", attachment.waitingForUrl());
        section(
                "Attachment " + attachment.name() + " is " + attachment.state() + " on " + node
                        + (attachment.readOnly() ? ", read-only" : "")
                        + (unreachable.contains(node) ? ". That node is unreachable." : "."),
                CommonTables.withProgress(details, attachment));
        advise(remedies.forAttachment(attachment));
    }

    private void advise(List<Remedy> remedies) {
        if (!remedies.isEmpty()) {
            say("");
        }
        for (Remedy remedy : remedies) {
            say("  " + remedy.advice() + ":");
            say("      " + remedy.command());
        }
    }

    private Set<String> unreachableAmong(List<AttachmentJson> attachments) {
        Set<String> used = attachments.stream().map(AttachmentJson::node).collect(Collectors.toSet());
        Supplier<List<NodeJson>> nodes = () -> used.stream()
                .flatMap(node -> api().find(ApiRoute.node(node)).stream())
                .toList();
        return ifAvailable("state of its nodes", nodes).stream()
                .filter(node -> NodeJson.UNREACHABLE.equals(node.state()))
                .map(NodeJson::name)
                .collect(Collectors.toSet());
    }

    /** People run this command during outages, so a read that fails is only a warning. */
    private <T> List<T> ifAvailable(String what, Supplier<List<T>> read) {
        try {
            return read.get();
        } catch (ApiException e) {
            warn("The " + what + " could not be read. " + e.getMessage());
            return List.of();
        }
    }

    private static Table table(List<EventJson> timeline) {
        Table table = new Table().row("AT", "NODE", "TOOK", "WHAT");
        for (EventJson step : timeline) {
            CallErrorJson error = step.error();
            table.row(
                    CellFormat.time(step.at()),
                    step.node(),
                    CellFormat.duration(step.durationMs()),
                    (step.durationMs() == null ? step.what() : CellFormat.step(step.what()))
                            + (step.by() != null ? " (by " + step.by() + ")" : "")
                            + (error != null ? " -> " + error.code() + ": " + error.message() : ""));
        }
        return table;
    }
}
