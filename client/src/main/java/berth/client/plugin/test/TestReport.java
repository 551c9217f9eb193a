package berth.client.plugin.test;

import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.output.TerminalText;
import berth.client.plugin.test.Scratch.Leftover;
import berth.client.plugin.test.Verdict.Result;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a run found. {@code --json} prints it as it is. */
record TestReport(
        String plugin,
        @Nullable String driver,
        @Nullable String version,
        List<Row> checks,
        List<String> warnings,
        List<Leftover> leftovers) {

    /** One check. A skipped one has no time. */
    record Row(
            Check name,
            Result result,
            @Nullable Long durationMs,
            String detail,
            @Nullable String remedy,
            @Nullable String setting) {
        static Row of(Check check, Verdict verdict, Duration took) {
            Advice advice = verdict.advice();
            return new Row(
                    check,
                    verdict.result(),
                    verdict.result() == Result.SKIPPED ? null : took.toMillis(),
                    verdict.detail(),
                    advice == null ? null : advice.text(),
                    advice == null ? null : advice.setting());
        }
    }

    /** A run that checked nothing has not succeeded. */
    boolean succeeded() {
        return count(Result.FAILED) == 0 && count(Result.PASSED) > 0;
    }

    /** {@code flags} end each command that is shown, so that it reaches the same cluster. */
    void print(PrintWriter out, String flags) {
        Table table = new Table().row("CHECK", "RESULT", "TIME", "DETAIL");
        for (Row row : checks) {
            // A driver's error can fill the screen, so it goes below the table.
            String detail = row.result() == Result.FAILED ? "See below" : row.detail();
            table.row(row.name().toString(), row.result().toString(), CellFormat.duration(row.durationMs()), detail);
        }
        table.print(out, "");
        checks.forEach(row -> printRemedy(out, row, flags));
        warnings.forEach(warning -> println(out, "Warning: " + warning));
        if (!leftovers.isEmpty()) {
            out.println();
            println(out, "These could not be removed. Once the cause is mended, run in this order:");
            leftovers.forEach(leftover -> println(out, "  " + leftover.command()));
        }
        out.println();
        println(out, summary());
        out.flush();
    }

    private void printRemedy(PrintWriter out, Row row, String flags) {
        if (row.remedy() == null) {
            return;
        }
        out.println();
        println(out, row.name() + ": " + row.detail());
        println(out, "  " + row.remedy());
        if (row.setting() != null) {
            String words = TerminalText.shellWord(plugin) + " --set " + TerminalText.shellWord(row.setting());
            println(out, "  berth plugin settings " + words + flags);
        }
    }

    private String summary() {
        String what = (CellFormat.text(driver) + " " + CellFormat.text(version)).strip();
        return Arrays.stream(Result.values())
                .filter(result -> count(result) > 0)
                .map(result -> count(result) + " " + result)
                .collect(Collectors.joining(", ", "Plugin " + plugin + " (" + what + "): ", "."));
    }

    private long count(Result result) {
        return checks.stream().filter(row -> row.result() == result).count();
    }

    private static void println(PrintWriter out, String line) {
        out.println(TerminalText.printable(line));
    }
}
