package berth.cli.server;

import picocli.CommandLine.Command;

@Command(
        name = "worker",
        description = "Run a cluster's worker, or a host's.",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ClusterWorkerCommand.class, NodeWorkerCommand.class})
public final class WorkerCommand {}
