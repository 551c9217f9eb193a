package berth.client.plugin.test;

import berth.client.plugin.test.TestReport.Row;
import berth.client.plugin.test.Verdict.Result;
import berth.client.rest.ApiException;
import berth.model.problem.ProblemCode;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs and times the checks, and skips those that an earlier one has made pointless. */
final class CheckRunner {
    private final Map<Check, Row> rows = new EnumMap<>(Check.class);
    private final Diagnosis diagnosis;
    private final Waiter waiter;
    private final Consumer<Row> progress;
    private @Nullable Check endedBy;

    CheckRunner(Diagnosis diagnosis, Waiter waiter, Consumer<Row> progress) {
        this.diagnosis = diagnosis;
        this.waiter = waiter;
        this.progress = progress;
    }

    List<Row> run(VolumeChecks checks, Map<String, String> snapshotParameters, DeleteCheck delete) {
        try {
            attempt(Check.CREATE, null, checks::create);
            attempt(Check.ATTACH, Check.CREATE, checks::attach);
            attempt(Check.WRITE, Check.ATTACH, checks::write);
            attempt(Check.DETACH, Check.ATTACH, checks::detach);
            attempt(Check.READ_ONLY, Check.DETACH, checks::readOnly);
            attempt(Check.MOVE, Check.DETACH, checks::move);
            attempt(Check.GROW, Check.DETACH, checks::grow);
            attempt(Check.SNAPSHOT, Check.DETACH, () -> checks.snapshot(snapshotParameters));
            attempt(Check.RESTORE, Check.SNAPSHOT, checks::restore);
            attempt(Check.CLONE, Check.DETACH, checks::cloneVolume);
        } finally {
            waiter.beginCleanUp();
            time(Check.DELETE, delete::run);
        }
        return List.copyOf(rows.values());
    }

    private void attempt(Check check, @Nullable Check needed, Supplier<Verdict> work) {
        Row earlier = rows.get(needed);
        if (waiter.interrupted()) {
            skip(check, "Interrupted.");
        } else if (endedBy != null) {
            skip(check, "The test ended at " + endedBy + ".");
        } else if (earlier != null && earlier.result() != Result.PASSED) {
            skip(check, "It needs " + needed + ".");
        } else {
            time(check, work);
        }
    }

    private void skip(Check check, String why) {
        rows.put(check, Row.of(check, Verdict.skipped(why), Duration.ZERO));
    }

    private void time(Check check, Supplier<Verdict> work) {
        long start = System.nanoTime();
        Verdict verdict = judge(check, work);
        Row row = Row.of(check, verdict, Duration.ofNanos(System.nanoTime() - start));
        rows.put(check, row);
        progress.accept(row);
    }

    private Verdict judge(Check check, Supplier<Verdict> work) {
        try {
            return work.get();
        } catch (CheckFailure e) {
            endedBy = e.endsRun() ? check : endedBy;
            return e.verdict();
        } catch (ApiException e) {
            if (e.is(ProblemCode.MISSING_CAPABILITY)) {
                return Verdict.skipped(e.getMessage());
            }
            endedBy = e.isTransient() ? check : endedBy;
            Symptom symptom = Symptom.of(e);
            return Verdict.failed(symptom.detail(), diagnosis.of(symptom));
        }
    }
}
