package berth.client.secrets;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import berth.client.command.CommandGroup;
import berth.client.command.LocalCommand;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.ResealedJson;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "secrets",
        description = "Make and rotate the key that seals secrets.",
        subcommands = {SecretsCommands.Keygen.class, SecretsCommands.Reseal.class})
public final class SecretsCommands extends CommandGroup {
    @Command(
            name = "keygen",
            description =
                    "Write a new key for --secret-key-file, readable by its owner alone. No key is ever overwritten.",
            footer = {
                "  berth secrets keygen /etc/berth/secret.key",
                "  berth secrets keygen /etc/berth/secret.key --rotate"
            })
    static final class Keygen extends LocalCommand {
        private record Result(String file, boolean rotated) {}

        @Parameters(paramLabel = "FILE", description = "The key file.")
        private String file = "";

        @Option(names = "--rotate", order = 1, description = "Put a new key before those in the file, which stay.")
        private boolean rotate;

        @Override
        protected int run() {
            try {
                if (rotate) {
                    KeyFileWriter.rotate(Path.of(file));
                } else {
                    KeyFileWriter.create(Path.of(file));
                }
            } catch (FileAlreadyExistsException e) {
                throw new CommandFailure(
                        rotate
                                ? e.getFile() + " exists, so another rotation may be under way. If none is, remove it."
                                : file
                                        + " exists, and secrets may be sealed with it. To add a key to it, pass --rotate.");
            } catch (IOException e) {
                throw CommandFailure.cannot((rotate ? "add a key to " : "write ") + file, e);
            }
            return print(
                    new Result(file, rotate),
                    () -> say(
                            rotate
                                    ? "Added a key to " + file + ". Copy it to every worker, then"
                                            + " to the API, then run `berth secrets reseal`."
                                    : "Wrote a key to " + file + ". Give it to the API and to every worker with"
                                            + " --secret-key-file, and keep a copy."));
        }
    }

    @Command(
            name = "reseal",
            description = "Seal a cluster's inline secrets again with the first key of the API's key file.",
            footer = "  berth secrets reseal")
    static final class Reseal extends ClientCommand {
        @Override
        protected int run() {
            // The API answers only when every volume is done, whatever the wait.
            ApiClient patient = api().withTimeout(Duration.ofHours(1));
            return finish(
                    watch(
                            "reseal",
                            null,
                            time -> patient.post(ApiRoute.inCluster("secrets/reseal", ResealedJson.class), time)),
                    result -> "Resealed: " + result.resealed() + ".");
        }
    }
}
