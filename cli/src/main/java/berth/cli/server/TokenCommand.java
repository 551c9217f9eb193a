package berth.cli.server;

import berth.api.auth.Role;
import berth.api.auth.TokensFile;
import berth.client.command.CommandFailure;
import berth.client.command.LocalCommand;
import berth.client.output.Table;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "token",
        description = "Make, list and revoke bearer tokens for the API.",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {TokenCommand.Create.class, TokenCommand.ListAll.class, TokenCommand.Revoke.class})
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

        @Option(
                names = "--expires-in",
                paramLabel = "DURATION",
                description = "Such as 90d. Without it, the token is good until it is revoked.")
        private @Nullable String lifetime;

        @Spec
        private CommandSpec spec;

        @Override
        public void run() {
            Instant expiresAt = lifetime == null
                    ? null
                    : Instant.now()
                            .plus(Durations.parse(lifetime, "--expires-in"))
                            .plusMillis(999)
                            .truncatedTo(ChronoUnit.SECONDS);
            spec.commandLine().getOut().println(TokensFile.add(file, name, Role.parse(role), clusters, expiresAt));
        }
    }

    @Command(
            name = "list",
            aliases = "ls",
            description = "List the tokens of a tokens file.",
            footer = "  berth token list --tokens-file tokens")
    static final class ListAll extends LocalCommand {
        @Option(names = "--tokens-file", required = true, paramLabel = "FILE", description = "The API's.")
        private Path file;

        /** No clusters means all. */
        public record Row(
                String name,
                String role,
                List<String> clusters,
                @Nullable Instant expiresAt,
                boolean expired) {}

        @Override
        protected int run() {
            List<Row> rows = TokensFile.list(file).stream()
                    .map(token -> new Row(
                            token.caller().name(),
                            token.caller().role().toString(),
                            token.caller().clusters(),
                            token.expiresAt(),
                            token.expired(Instant.now())))
                    .toList();
            Table table = new Table().row("NAME", "ROLE", "CLUSTERS", "EXPIRES");
            rows.forEach(row -> table.row(
                    row.name(),
                    row.role(),
                    row.clusters().isEmpty() ? "*" : String.join(",", row.clusters()),
                    row.expiresAt() == null ? "never" : row.expiresAt() + (row.expired() ? " (expired)" : "")));
            return print(rows, () -> table.print(out(), ""));
        }
    }

    @Command(
            name = "revoke",
            aliases = "rm",
            description = "Revoke the tokens of a name. A running API refuses them within a second.",
            footer = "  berth token revoke ci --tokens-file tokens")
    static final class Revoke extends LocalCommand {
        @Parameters(paramLabel = "NAME", description = "As berth token list shows it.")
        private String name = "";

        @Option(names = "--tokens-file", required = true, paramLabel = "FILE", description = "The API's.")
        private Path file;

        @Override
        protected int run() {
            int revoked = TokensFile.revoke(file, name);
            if (revoked == 0) {
                throw new CommandFailure(file + " has no token " + InvalidInputException.quote(name)
                        + ". Check the name with berth token list.");
            }
            return print(
                    Map.of("revoked", revoked),
                    () -> say(
                            revoked == 1
                                    ? "Token " + name + " is revoked."
                                    : revoked + " tokens named " + name + " are revoked."));
        }
    }
}
