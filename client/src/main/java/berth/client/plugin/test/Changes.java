package berth.client.plugin.test;

import berth.client.output.ProgressDisplay;
import berth.client.output.ProgressWatcher;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.model.rest.common.ProgressJson;
import berth.model.text.Durations;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Sends changes and shows their progress. One that does not finish in time is a {@link CheckFailure}. */
final class Changes {
    private final ApiClient api;
    private final Duration limit;
    private final Waiter waiter;
    private final Diagnosis diagnosis;
    private final PrintWriter err;
    private final Set<String> warnings = new LinkedHashSet<>();

    Changes(ApiClient api, Duration limit, Waiter waiter, Diagnosis diagnosis, PrintWriter err) {
        this.api = api;
        this.limit = limit;
        this.waiter = waiter;
        this.diagnosis = diagnosis;
        this.err = err;
    }

    <T extends ProgressJson> T put(String subject, ApiRoute<T> route, Record body) {
        return send(subject, route, () -> api.put(route, body, limit));
    }

    <T extends ProgressJson> void delete(String subject, ApiRoute<T> route, boolean destroy) {
        send(subject, route, () -> api.delete(route.withFlag("destroy", destroy), limit));
    }

    /** Those of all answers so far. */
    List<String> warnings() {
        return List.copyOf(warnings);
    }

    private <T extends ProgressJson> T send(String subject, ApiRoute<T> route, Supplier<ApiAnswer<T>> change) {
        // The client has a timeout of its own, so this limit is never the one that is reached.
        Supplier<Optional<ApiAnswer<T>>> wait = () -> waiter.await(Duration.ofDays(1), change);
        Optional<ApiAnswer<T>> answer = ProgressWatcher.watch(api, route, new ProgressDisplay(err, subject), wait);
        if (answer.isEmpty()) {
            throw unfinished(Symptom.unfinished("Interrupted.", api.find(route).orElse(null)));
        }
        T body = answer.get().body();
        if (!answer.get().finished()) {
            throw unfinished(Symptom.unfinished("Not done after " + Durations.format(limit) + ".", body));
        }
        warnings.addAll(body.warnings());
        return body;
    }

    private CheckFailure unfinished(Symptom symptom) {
        return CheckFailure.endingRun(symptom.detail(), diagnosis.of(symptom));
    }
}
