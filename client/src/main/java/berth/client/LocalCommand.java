package berth.client;

import berth.client.output.Text;
import berth.client.rest.Json;
import berth.files.VolumeFileException;
import berth.model.text.InvalidInputException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command shares: results on standard output, all else on standard error, and one line for a mistake. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        parameterListHeading = "%n",
        footerHeading = "%nExamples:%n")
abstract class LocalCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--json", order = 81, description = "Print the result as JSON.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            order = 99,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Returns the exit code. */
    abstract int run();

    @Override
    public Integer call() {
        try {
            return run();
        } catch (InvalidInputException | InvalidPathException e) {
            note("berth: " + e.getMessage());
            return Exit.USAGE;
        } catch (VolumeFileException | CommandFailure e) {
            note("berth: " + e.getMessage());
            return Exit.FAILED;
        }
    }

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** A line of the result. */
    final void say(String line) {
        out().println(Text.printable(line));
        out().flush();
    }

    /** A line that is not part of the result. */
    final void note(String line) {
        err().println(Text.printable(line));
        err().flush();
    }

    /** Prints {@code result} as JSON if that was asked for, and else leaves it to {@code forPeople}. */
    final int print(JsonNode result, Runnable forPeople) {
        if (json) {
            out().println(Json.pretty(result));
            out().flush();
        } else {
            forPeople.run();
        }
        return Exit.DONE;
    }
}
