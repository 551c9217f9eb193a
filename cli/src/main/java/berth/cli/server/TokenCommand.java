package berth.cli.server;

import berth.api.auth.Role;
import berth.api.auth.TokensFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "token",
        description = "Make bearer tokens for the API.",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = TokenCommand.Create.class)
public final class TokenCommand {
    // It reads no BERTH_* variable: a stray BERTH_CLUSTER must not decide what a token may do.
    @Command(
            name = "create",
            description = "Add a token's hash to a tokens file, and print the token. It is not shown again.",
            mixinStandardHelpOptions = true,
            sortOptions = false,
            footer = {"%nExample:", "  berth token create --tokens-file tokens --role user --cluster prod --name ci"})
    static final class Create implements Runnable {
        @Option(names = "--tokens-file", required = true, paramLabel = "FILE", description = "Made if it is missing.")
        private Path file;

        @Option(names = "--role", required = true, paramLabel = "ROLE", description = "reader, user or admin.")
        private String role;

        @Option(
                names = "--cluster",
                paramLabel = "NAME",
                description = "Limit it to this cluster. Repeatable; without it, the token is good for all.")
        private List<String> clusters = new ArrayList<>();

        @Option(names = "--name", paramLabel = "NAME", description = "What the audit log and histories call it.")
        private @Nullable String name;

        @Spec
        private CommandSpec spec;

        @Override
        public void run() {
            spec.commandLine().getOut().println(TokensFile.add(file, name, Role.parse(role), clusters));
        }
    }
}
