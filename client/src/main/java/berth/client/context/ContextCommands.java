package berth.client.context;

import berth.client.command.CommandFailure;
import berth.client.command.CommandGroup;
import berth.client.command.LocalCommand;
import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.output.TerminalText;
import berth.client.rest.Contexts;
import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "context",
        description = "Name the clusters that you work with, and switch between them.",
        subcommands = {
            ContextCommands.Define.class,
            ContextCommands.Use.class,
            ContextCommands.ListAll.class,
            ContextCommands.Delete.class
        })
public final class ContextCommands extends CommandGroup {
    private abstract static class Edit extends LocalCommand {
        @Parameters(paramLabel = "NAME", description = "The context.")
        String name = "";

        /** Returns what to say. */
        abstract String change(Contexts contexts);

        @Override
        protected final int run() {
            Contexts contexts = Contexts.read(System.getenv());
            String done = change(contexts);
            try {
                contexts.write();
            } catch (IOException e) {
                throw CommandFailure.cannot("write " + contexts.file(), e);
            }
            return print(Map.of("name", name), () -> say(done));
        }
    }

    @Command(
            name = "set",
            description = "Add a context, or change it. An empty value removes a setting.",
            footer = "  berth context set prod --api https://control:7070 --token-file prod.token --ca-cert ca.crt")
    static final class Define extends Edit {
        @Option(names = "--api", paramLabel = "URL", order = 1, description = "The API's address.")
        private @Nullable String api;

        @Option(names = "--cluster", paramLabel = "NAME", order = 2, description = "The cluster.")
        private @Nullable String cluster;

        @Option(names = "--token-file", paramLabel = "FILE", order = 3, description = "A file with the token.")
        private @Nullable String tokenFile;

        @Option(names = "--ca-cert", paramLabel = "FILE", order = 4, description = "The PEM certificates to trust.")
        private @Nullable String caCert;

        @Override
        String change(Contexts contexts) {
            Map<String, String> given = new HashMap<>();
            given.compute("api", (key, none) -> api);
            given.compute("cluster", (key, none) -> cluster);
            given.compute("token-file", (key, none) -> absolute(tokenFile));
            given.compute("ca-cert", (key, none) -> absolute(caCert));
            contexts.set(name, given);
            if (contexts.settingsOf(name).isEmpty()) {
                throw new InvalidInputException("Give the context at least one setting, such as --api.");
            }
            return "Context " + name + " is set."
                    + (name.equals(contexts.current())
                            ? ""
                            : " Switch to it with: berth context use " + TerminalText.shellWord(name));
        }

        private static @Nullable String absolute(@Nullable String file) {
            return file == null || file.isEmpty()
                    ? file
                    : Path.of(file).toAbsolutePath().toString();
        }
    }

    @Command(
            name = "use",
            description = "Make a context the one that commands use.",
            footer = "  berth context use prod")
    static final class Use extends Edit {
        @Override
        String change(Contexts contexts) {
            contexts.use(name);
            return "Commands now use context " + name + ", unless --api or BERTH_API is given.";
        }
    }

    @Command(name = "delete", aliases = "rm", description = "Forget a context.", footer = "  berth context delete prod")
    static final class Delete extends Edit {
        @Override
        String change(Contexts contexts) {
            contexts.delete(name);
            return "Context " + name + " is gone.";
        }
    }

    @Command(name = "list", aliases = "ls", description = "List the contexts.", footer = "  berth context list")
    static final class ListAll extends LocalCommand {
        @Option(
                names = {"-q", "--quiet"},
                order = 1,
                description = "Print only their names.")
        private boolean quiet;

        public record Named(String name, boolean current, Map<String, String> settings) {}

        @Override
        protected int run() {
            Contexts contexts = Contexts.read(System.getenv());
            List<Named> all = contexts.names().stream()
                    .map(name -> new Named(name, name.equals(contexts.current()), contexts.settingsOf(name)))
                    .toList();
            Table table = new Table().row("NAME", "CURRENT", "API", "CLUSTER");
            all.forEach(each -> table.row(
                    each.name(),
                    CellFormat.yesNo(each.current()),
                    each.settings().get("api"),
                    each.settings().get("cluster")));
            return print(all, quiet ? () -> table.firstColumn().forEach(this::say) : () -> table.print(out(), ""));
        }
    }
}
