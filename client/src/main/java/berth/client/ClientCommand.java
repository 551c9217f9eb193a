package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Progress;
import berth.client.output.Table;
import berth.client.output.Watcher;
import berth.client.rest.Answer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiOptions;
import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to the REST API. */
abstract class ClientCommand extends LocalCommand {
    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            order = 80,
            description =
                    "How long to wait for a change, up to 10m (30s). After that it goes on, and the exit code is 3.")
    private String wait = "30s";

    @Mixin
    final ApiOptions connection = new ApiOptions();

    private @Nullable ApiClient api;

    @Override
    public final Integer call() {
        try {
            return super.call();
        } catch (ApiException e) {
            report("", e);
            print(e.problem(), () -> {});
            return Exit.FAILED;
        }
    }

    final ApiClient api() {
        if (api == null) {
            api = connection.connect();
        }
        return api;
    }

    final Duration waitTime() {
        Duration time = Durations.parse(wait, "--wait");
        if (time.compareTo(ApiClient.LONGEST_WAIT) > 0) {
            throw new InvalidInputException(
                    "--wait is at most 10m. To wait longer, repeat the command while it exits 3.");
        }
        return time;
    }

    final Answer put(String subject, Route route, @Nullable JsonNode body) {
        Duration time = waitTime();
        return watch(subject, route, () -> api().put(route, body, time));
    }

    /** Sends a change, and shows the progress of {@code watched} until it is answered. */
    final Answer watch(String subject, @Nullable Route watched, Supplier<Answer> change) {
        Answer answer = Watcher.watch(api(), watched, new Progress(err(), subject), change);
        answer.body().path("warnings").forEach(warning -> note("berth: warning: " + warning.asText()));
        if (!answer.finished()) {
            String state = answer.body().path("state").asText("in progress");
            note((subject + " is still " + (state.endsWith("ing") ? state : "in progress") + ", and the work goes on. "
                            + text(answer.body(), "reason"))
                    .strip());
        }
        return answer;
    }

    /** Prints the outcome of a change, which {@code done} words if it is finished, and returns the exit code. */
    final int finish(Answer answer, Function<JsonNode, String> done) {
        print(answer.body(), () -> {
            if (answer.finished()) {
                say(done.apply(answer.body()));
            }
        });
        return answer.finished() ? Exit.DONE : Exit.IN_PROGRESS;
    }

    final int show(Route route, Consumer<JsonNode> forPeople) {
        JsonNode result = api().get(route);
        return print(result, () -> forPeople.accept(result));
    }

    /** Prints all pages; {@code none} is said if they are empty. */
    final int list(Route route, String none, Function<List<JsonNode>, Table> table) {
        List<JsonNode> items = api().list(route);
        return print(Json.array().addAll(items), () -> {
            if (items.isEmpty()) {
                note(none);
            } else {
                table.apply(items).print(out(), "");
            }
        });
    }

    /** Names the cluster, since a mistyped one has empty lists too. */
    final String clusterHasNo(String things) {
        return "Cluster " + api().cluster() + " has no " + things;
    }

    final void section(String heading, Table table) {
        say("");
        say(heading);
        table.print(out(), "  ");
    }

    final void report(String prefix, ApiException refusal) {
        note("berth: " + prefix + refusal.getMessage());
        JsonNode lastError = refusal.problem().path("attachment").path("lastError");
        if (lastError.isObject() && !refusal.getMessage().contains(text(lastError, "message"))) {
            note("The last error was " + Cells.error(lastError));
        }
        if (refusal.status() == 401) {
            note("Give a token with BERTH_TOKEN or --token.");
        }
    }
}
