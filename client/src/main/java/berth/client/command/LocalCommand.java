package berth.client.command;

import berth.client.output.TerminalText;
import berth.client.rest.ClientJson;
import berth.files.syntax.VolumeFileException;
import berth.model.text.InvalidInputException;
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
public abstract class LocalCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--json", order = 81, description = "Print the result as JSON.")
    protected boolean json;

    @Option(
            names = {"-h", "--help"},
            order = 99,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Returns the exit code. */
    protected abstract int run();

    @Override
    public Integer call() {
        try {
            return run();
        } catch (InvalidInputException | InvalidPathException e) {
            note("berth: " + e.getMessage());
            return ExitCodes.USAGE;
        } catch (VolumeFileException | CommandFailure e) {
            note("berth: " + e.getMessage());
            return ExitCodes.FAILED;
        }
    }

    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** Prints a line of the result on standard output. */
    protected final void say(String line) {
        out().println(TerminalText.printable(line));
        out().flush();
    }

    /** Prints a line on standard error. */
    protected final void note(String line) {
        err().println(TerminalText.printable(line));
        err().flush();
    }

    /** Prints {@code result} as JSON if that was asked for, and else leaves it to {@code forPeople}. */
    protected final int print(Object result, Runnable forPeople) {
        if (json) {
            out().println(ClientJson.pretty(result));
            out().flush();
        } else {
            forPeople.run();
        }
        return ExitCodes.DONE;
    }
}
