package berth.client.plugin.install;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import picocli.CommandLine.Command;

@Command(name = "uninstall", description = "Stop a driver and remove its units.", hidden = true)
public final class UninstallCommand extends ClientCommand {
    @Override
    protected int run() {
        throw new CommandFailure("berth plugin uninstall is not built yet.");
    }
}
