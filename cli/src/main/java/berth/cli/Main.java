package berth.cli;

import berth.io.StartupException;
import berth.model.text.InvalidInputException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of the jar. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // Without these, picocli looks up converters for java.sql and Groovy closures at each start.
        System.setProperty("picocli.converters.excludes", "java.sql.*");
        System.setProperty("picocli.disable.closures", "true");
        String[] asked = args.length == 0 ? new String[] {"--help"} : args;
        System.exit(commandLine(List.of(asked)).execute(asked));
    }

    /** A parser with just the commands that {@code args} can reach. */
    static CommandLine commandLine(List<String> args) {
        return CommandTree.reachableBy(args)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Main::explainUsage)
                .setExecutionExceptionHandler(Main::explainFailure);
    }

    private static int explainUsage(ParameterException mistake, String[] args) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("berth: " + mistake.getMessage());
        // A refused value comes with its own remedy.
        if (mistake.getValue() == null && !(mistake.getCause() instanceof InvalidInputException)) {
            if (command.getParent() == null && args.length > 1 && args[0].startsWith("--")) {
                err.println("Flags go after the command, as in \"berth volume list --cluster prod\".");
            } else {
                UnmatchedArgumentException.printSuggestions(mistake, err);
            }
            err.println("See \"" + command.getCommandSpec().qualifiedName() + " --help\".");
        }
        err.flush();
        return ExitCode.USAGE;
    }

    private static int explainFailure(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!(failure instanceof StartupException || failure instanceof InvalidInputException)) {
            throw failure;
        }
        command.getErr().println("berth: " + failure.getMessage());
        command.getErr().flush();
        return failure instanceof InvalidInputException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }
}
