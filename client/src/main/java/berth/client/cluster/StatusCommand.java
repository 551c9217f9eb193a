package berth.client.cluster;

import berth.client.command.ExitCodes;
import berth.client.command.ReportCommand;
import berth.client.output.CellFormat;
import berth.client.output.TerminalText;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.StatusJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = {
            "Say whether the cluster is well and, if not, what to run.",
            "The exit code is 0 if it is well, and 1 if it is not or that cannot be told."
        },
        footer = {"  berth status", "  berth status --json | jq -r '.problems[].command'"})
public final class StatusCommand extends ReportCommand {
    /** As many as fit a screen. */
    private static final int USUAL_PROBLEMS = 5;

    @Option(
            names = "--all",
            order = 1,
            description = "Show every problem, and not only the first " + USUAL_PROBLEMS + ".")
    private boolean all;

    @Override
    protected int report() {
        ApiAnswer<StatusJson> answer = api().getAnswer(ApiRoute.inCluster("status", StatusJson.class));
        print(answer.json(), () -> describe(answer.body()));
        return StatusJson.WELL.equals(answer.body().state()) ? ExitCodes.DONE : ExitCodes.FAILED;
    }

    private void describe(StatusJson status) {
        int problems = status.problems().size() + status.omitted();
        say("Cluster " + status.cluster()
                + switch (status.state()) {
                    case StatusJson.WELL -> " is well.";
                    case StatusJson.TROUBLED -> " has " + count(problems, "problem") + ".";
                    default -> " has no known problem, but may not be well.";
                });
        say(String.join(
                        ", ",
                        count(status.volumes(), "volume"),
                        count(status.attachments(), "attachment"),
                        count(status.nodes().size(), "node"),
                        count(status.plugins().size(), "plugin"),
                        count(status.schedules().size(), "schedule"))
                + ".");
        List<StatusJson.Trouble> shown = status.problems().stream()
                .limit(all ? problems : USUAL_PROBLEMS)
                .toList();
        for (StatusJson.Trouble problem : shown) {
            say("");
            say((problem.critical() ? "Critical: " : "Warning: ") + problem.about() + " " + problem.name() + ", for "
                    + age(Duration.between(problem.since(), status.checkedAt())));
            say("  " + problem.reason());
            say("  Run: " + withConnection(problem.command()));
        }
        if (shown.size() < problems || !status.unchecked().isEmpty()) {
            say("");
        }
        if (shown.size() < problems) {
            say("And " + (problems - shown.size()) + " more." + (all ? "" : " See them with --all."));
        }
        status.unchecked().forEach(this::say);
    }

    /** The API has named the cluster. A worker does not use the API. */
    private String withConnection(String command) {
        List<String> flags = new ArrayList<>(connection.flagsGiven());
        int cluster = flags.indexOf("--cluster");
        if (cluster >= 0 && command.contains(" --cluster ")) {
            flags.subList(cluster, cluster + 2).clear();
        }
        return flags.isEmpty() || command.startsWith("berth worker ")
                ? command
                : command + " " + CellFormat.join(flags, TerminalText::shellWord, " ");
    }

    private static String age(Duration age) {
        return age.toMinutes() < 1
                ? "under a minute"
                : age.toHours() < 2
                        ? count(age.toMinutes(), "minute")
                        : age.toDays() < 2 ? count(age.toHours(), "hour") : count(age.toDays(), "day");
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
