package berth.cli.setup;

import picocli.CommandLine.Command;

@Command(
        name = "setup",
        description = "Install berth on this host: keys, configuration and systemd units.",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ControlSetupCommand.class, NodeSetupCommand.class})
public final class SetupCommand {}
