package berth.client.volume;

import berth.client.command.CommandGroup;
import berth.client.output.CellFormat;
import berth.model.rest.volume.VolumeJson;
import picocli.CommandLine.Command;

@Command(
        name = "volume",
        description = "Create, inspect, change and delete volumes.",
        subcommands = {
            CreateCommand.class,
            RegisterCommand.class,
            ApplyCommand.class,
            ReportCommands.ListAll.class,
            ReportCommands.Status.class,
            ReportCommands.Stats.class,
            ChangeCommands.Grow.class,
            ChangeCommands.Modify.class,
            ChangeCommands.Revert.class,
            ChangeCommands.Delete.class,
            ChangeCommands.Recover.class
        })
public final class VolumeCommands extends CommandGroup {
    /** Reads like "Volume db is ready (10GiB)." */
    static String readiness(String id, VolumeJson volume) {
        String size = CellFormat.capacity(volume.capacityBytes());
        return "Volume " + id + " is " + volume.state() + (size.isEmpty() ? "." : " (" + size + ").");
    }
}
