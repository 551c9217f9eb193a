package berth.client.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A noun such as {@code volume}. Without a verb, picocli lists the verbs and exits with the usage code. */
@Command(synopsisSubcommandLabel = "COMMAND", commandListHeading = "%nCommands:%n")
public abstract class CommandGroup {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;
}
