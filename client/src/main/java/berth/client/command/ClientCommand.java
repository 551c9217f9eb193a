package berth.client.command;

import static berth.client.output.CellFormat.text;

import berth.client.output.CellFormat;
import berth.client.output.ProgressDisplay;
import berth.client.output.ProgressWatcher;
import berth.client.output.Table;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiOptions;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.AuditJson;
import berth.model.rest.common.CallErrorJson;
import berth.model.rest.common.ProgressJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to the REST API. */
public abstract class ClientCommand extends LocalCommand {
    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            order = 80,
            description =
                    "How long to wait for a change, up to 10m (30s). After that it goes on, and the exit code is 3.")
    private String wait = "30s";

    @Mixin
    protected final ApiOptions connection = new ApiOptions();

    private @Nullable ApiClient api;

    @Override
    public final Integer call() {
        try {
            return super.call();
        } catch (ApiException e) {
            report("", e);
            print(e.json(), () -> {});
            return ExitCodes.FAILED;
        }
    }

    protected final ApiClient api() {
        if (api == null) {
            api = connection.connect();
        }
        return api;
    }

    private Duration waitTime() {
        Duration time = Durations.parse(wait, "--wait");
        if (time.compareTo(ApiClient.LONGEST_WAIT) > 0) {
            throw new InvalidInputException(
                    "--wait is at most 10m. To wait longer, repeat the command while it exits 3.");
        }
        return time;
    }

    protected final <T extends ProgressJson> ApiAnswer<T> put(
            String subject, ApiRoute<T> route, @Nullable Record body) {
        return watch(subject, route, time -> api().put(route, body, time));
    }

    /** Sends a change, which is given the time to wait, and shows the progress of {@code watched} until the answer. */
    protected final <T> ApiAnswer<T> watch(
            String subject,
            @Nullable ApiRoute<? extends ProgressJson> watched,
            Function<Duration, ApiAnswer<T>> change) {
        Duration time = waitTime();
        ApiAnswer<T> answer =
                ProgressWatcher.watch(api(), watched, new ProgressDisplay(err(), subject), () -> change.apply(time));
        String state = "";
        String reason = "";
        if (answer.body() instanceof ProgressJson progress) {
            progress.warnings().forEach(this::warn);
            state = text(progress.state());
            reason = text(progress.reason());
        } else if (answer.body() instanceof AuditJson audit) {
            audit.warnings().forEach(this::warn);
        }
        if (!answer.finished()) {
            note((subject + " is still " + (state.endsWith("ing") ? state : "in progress") + ", and the work goes on. "
                            + reason)
                    .strip());
        }
        return answer;
    }

    /** Prints the outcome of a change, which {@code done} words if it is finished, and returns the exit code. */
    protected final <T> int finish(ApiAnswer<T> answer, Function<T, String> done) {
        print(answer.json(), () -> {
            if (answer.finished()) {
                say(done.apply(answer.body()));
            }
        });
        return answer.finished() ? ExitCodes.DONE : ExitCodes.IN_PROGRESS;
    }

    protected final <T> int show(ApiRoute<T> route, Consumer<T> forPeople) {
        ApiAnswer<T> answer = api().getAnswer(route);
        return print(answer.json(), () -> forPeople.accept(answer.body()));
    }

    protected final void warn(String warning) {
        note("berth: warning: " + warning);
    }

    /** Names the cluster, since a mistyped one has empty lists too. */
    protected final String clusterHasNo(String things) {
        return "Cluster " + api().cluster() + " has no " + things;
    }

    protected final void section(String heading, Table table) {
        say("");
        say(heading);
        table.print(out(), "  ");
    }

    protected final void report(String prefix, ApiException refusal) {
        note("berth: " + prefix + refusal.getMessage());
        AttachmentJson failed = refusal.problem().attachment();
        CallErrorJson lastError = failed == null ? null : failed.lastError();
        if (lastError != null && !refusal.getMessage().contains(lastError.message())) {
            note("The last error was " + CellFormat.error(lastError));
        }
        if (refusal.status() == 401) {
            note(ApiOptions.HOW_TO_GIVE_A_TOKEN);
        }
        if ("volume-protected".equals(refusal.problem().code())) {
            note("To lift the protection, run `berth volume modify ID --no-protected`.");
        }
    }
}
