package berth.client.plugin.install;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import picocli.CommandLine.Command;

@Command(name = "install", description = "Write and start the systemd units of a driver.", hidden = true)
public final class InstallCommand extends ClientCommand {
    @Override
    protected int run() {
        throw new CommandFailure("berth plugin install is not built yet.");
    }
}
