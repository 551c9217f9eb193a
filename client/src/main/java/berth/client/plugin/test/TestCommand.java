package berth.client.plugin.test;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import picocli.CommandLine.Command;

@Command(name = "test", description = "Take a driver through all that it advertises.", hidden = true)
public final class TestCommand extends ClientCommand {
    @Override
    protected int run() {
        throw new CommandFailure("berth plugin test is not built yet.");
    }
}
