package berth.client.volume;

import berth.client.command.ClientCommand;
import berth.client.rest.ApiRoute;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code volume create} and {@code volume register} share. */
abstract class NewVolumeCommand extends ClientCommand {
    @Parameters(paramLabel = "ID", description = "The volume's name in berth.")
    private String id = "";

    @Option(names = "--class", paramLabel = "NAME", order = 0, description = "A class, for all that is not given here.")
    private @Nullable String className;

    @Mixin
    private final NewVolumeOptions options = new NewVolumeOptions();

    /** Adds what only this command sets. */
    abstract void complete(VolumeBodyBuilder body);

    @Override
    protected final int run() {
        ApiRoute<VolumeJson> route = ApiRoute.volume(id);
        if (className == null && !options.hasPlugin()) {
            throw new InvalidInputException("Give --plugin, or a --class that has one.");
        }
        String checkedClass = className == null ? null : Names.require(className, "--class");
        VolumeBody body = options.toBody(more -> complete(more.className(checkedClass)), this::warn);
        return finish(put(id, route, body), volume -> VolumeCommands.readiness(id, volume));
    }
}
