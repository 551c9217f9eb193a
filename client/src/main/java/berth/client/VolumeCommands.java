package berth.client;

import picocli.CommandLine.Command;

@Command(
        name = "volume",
        description = "Create, inspect, change and delete volumes.",
        subcommands = {
            VolumeCreate.class,
            VolumeRegister.class,
            VolumeApply.class,
            VolumeReports.ListAll.class,
            VolumeReports.Status.class,
            VolumeReports.Stats.class,
            VolumeChanges.Grow.class,
            VolumeChanges.Modify.class,
            VolumeChanges.Delete.class,
            VolumeChanges.Recover.class
        })
final class VolumeCommands extends CommandGroup {}
