package berth.client.run;

import berth.client.command.ExitCodes;
import berth.client.output.CellFormat;
import berth.client.output.TerminalText;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiOptions;
import berth.client.rest.ApiRoute;
import berth.model.rest.volume.AttachmentJson;
import berth.model.text.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code berth await-detach}, which holds a host's shutdown up while its node worker is still needed. */
@Command(
        name = "await-detach",
        description = "Wait until this host's workloads have let go of their volumes. It detaches nothing itself.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = "%nberth-shutdown.service runs it, before the node worker and the drivers stop.")
public final class AwaitDetachCommand implements Callable<Integer> {
    private static final Pattern RUN_OWNER = Pattern.compile("run-\\d+-.*");
    private static final Pattern DOCKER_OWNER = Pattern.compile("docker(\\.\\w+){3}");

    /** What a shutdown cannot expect to get while it waits. */
    private static final Set<String> ABSENT = Set.of("plugin", "controller", "node", "operator");

    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration LONGEST_OUTAGE = Duration.ofSeconds(30);

    @Option(names = "--node", paramLabel = "NODE", order = 1, description = "This host's node (BERTH_NODE).")
    private @Nullable String node;

    @Option(names = "--wait", paramLabel = "DURATION", order = 2, description = "Then exit with code 3 (3m).")
    private String wait = "3m";

    @Option(names = "--skip-docker", order = 3, description = "Do not wait for the Docker plugin's volumes.")
    private boolean skipDocker;

    @Mixin
    private final ApiOptions connection = new ApiOptions();

    @Option(
            names = {"-h", "--help"},
            order = 99,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    CommandSpec spec;

    private String lastNote = "";

    @Override
    public Integer call() throws InterruptedException {
        String here = connection.node(node);
        Duration limit = Durations.parse(wait, "--wait");
        ApiClient api = connection.connect().withTimeout(CALL_TIMEOUT);
        long start = System.nanoTime();
        long hopefulAt = start;
        int outcome;
        do {
            try {
                List<AttachmentJson> leaving = leaving(api, here);
                if (leaving.isEmpty()) {
                    return ExitCodes.DONE;
                }
                if (!leaving.stream().allMatch(each -> ABSENT.contains(CellFormat.text(each.waitingFor())))) {
                    hopefulAt = System.nanoTime();
                }
                note(leaving.stream().map(AwaitDetachCommand::describe).collect(Collectors.joining(" ")));
                outcome = ExitCodes.IN_PROGRESS;
            } catch (ApiException e) {
                note("What node " + here + " still holds is unknown. " + e.getMessage());
                if (!e.isTransient()) {
                    return ExitCodes.FAILED;
                }
                outcome = ExitCodes.FAILED;
            }
            Thread.sleep(POLL.toMillis());
        } while (!hasPassed(limit, start) && !hasPassed(LONGEST_OUTAGE, hopefulAt));
        note("Not waiting any longer. What is still attached waits for this host's return, or for a fence.");
        return outcome;
    }

    /** Asks the volumes themselves, since a list may not yet show a detach that a workload sent as it stopped. */
    private List<AttachmentJson> leaving(ApiClient api, String here) {
        return api.get(ApiRoute.node(here)).volumes().stream()
                .flatMap(volume -> api.find(ApiRoute.volume(volume)).stream())
                .flatMap(volume -> volume.attachments().stream())
                .filter(attachment -> attachment.node().equals(here) && isLeaving(attachment))
                .toList();
    }

    /** The volume unit, {@code berth run} and the Docker plugin each detach when their workload has stopped. */
    private boolean isLeaving(AttachmentJson attachment) {
        String owner = CellFormat.text(attachment.owner());
        if (attachment.state().equals(AttachmentJson.FAILED)) {
            return false;
        }
        if (DOCKER_OWNER.matcher(owner).matches()) {
            return !skipDocker;
        }
        return attachment.state().equals(AttachmentJson.DETACHING)
                || attachment.name().equals("systemd-" + attachment.node())
                || RUN_OWNER.matcher(owner).matches();
    }

    private static String describe(AttachmentJson attachment) {
        return "Volume %s is still %s as %s. %s"
                .formatted(
                        attachment.volume(),
                        attachment.state(),
                        attachment.name(),
                        CellFormat.text(attachment.reason()))
                .strip();
    }

    private static boolean hasPassed(Duration time, long since) {
        return Duration.ofNanos(System.nanoTime() - since).compareTo(time) > 0;
    }

    private void note(String line) {
        if (!line.equals(lastNote)) {
            lastNote = line;
            spec.commandLine().getErr().println("berth: " + TerminalText.printable(line));
        }
    }
}
