package berth.client.snapshot;

import static java.util.Objects.requireNonNullElse;

import berth.client.command.ClientCommand;
import berth.client.command.CommandGroup;
import berth.client.command.KeyValueOptions;
import berth.client.command.ListCommand;
import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.rest.ApiRoute;
import berth.model.rest.common.GoneJson;
import berth.model.rest.volume.ScheduleBody;
import berth.model.rest.volume.ScheduleJson;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "schedule",
        description = "Take snapshots on a schedule, and keep the newest.",
        subcommands = {
            ScheduleCommands.Create.class,
            ScheduleCommands.ListAll.class,
            ScheduleCommands.Status.class,
            ScheduleCommands.Delete.class
        })
public final class ScheduleCommands extends CommandGroup {
    /** A run counts them. */
    private static String volumes(ScheduleJson schedule) {
        return schedule.lastRunAt() == null ? "-" : String.valueOf(schedule.volumes());
    }

    private static String when(ScheduleJson schedule) {
        return schedule.every() != null
                ? "every " + schedule.every()
                : schedule.cron() + " (" + requireNonNullElse(schedule.timeZone(), "UTC") + ")";
    }

    @Command(
            name = "create",
            description = "Define a schedule, or replace it. Only its own snapshots are ever deleted.",
            footer = {
                "  berth schedule create hourly --label tier=db --every 1h --keep 24",
                "  berth schedule create nightly --label tier=db --keep 14 \\",
                "    --cron '30 2 * * *' --time-zone Europe/Berlin"
            })
    static final class Create extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The schedule.")
        private String name = "";

        @Option(
                names = {"--label", "--selector"},
                required = true,
                paramLabel = "KEY=VALUE",
                order = 1,
                description = "Snapshot the volumes with this label. Repeatable; a volume must have them all.")
        private List<String> selector = new ArrayList<>();

        @Option(names = "--every", paramLabel = "DURATION", order = 2, description = "At least 5s.")
        private @Nullable String every;

        @Option(
                names = "--cron",
                paramLabel = "TEXT",
                order = 3,
                description = "Minute, hour, day of month, month and day of week, in the place of --every.")
        private @Nullable String cron;

        @Option(names = "--time-zone", paramLabel = "ZONE", order = 4, description = "For --cron (UTC).")
        private @Nullable String timeZone;

        @Option(
                names = "--keep",
                required = true,
                paramLabel = "N",
                order = 5,
                description = "How many ready snapshots each volume keeps.")
        private int keep;

        @Option(
                names = "--parameter",
                paramLabel = "KEY=VALUE",
                order = 6,
                description = "A driver's parameter. Repeatable.")
        private List<String> parameters = new ArrayList<>();

        @Override
        protected int run() {
            if ((every == null) == (cron == null)) {
                throw new InvalidInputException("Give exactly one of --every and --cron.");
            }
            ScheduleBody body = new ScheduleBody(
                    KeyValueOptions.parse(selector, "--label"),
                    every,
                    cron,
                    timeZone,
                    keep,
                    KeyValueOptions.parse(parameters, "--parameter"));
            ApiRoute<ScheduleJson> route = ApiRoute.schedule(name);
            return finish(
                    watch(name, null, time -> api().put(route, body, time)),
                    defined -> "Schedule " + name + " is defined. "
                            + (defined.nextRunAt() == null
                                    ? CellFormat.text(defined.reason())
                                    : "Its next run is at " + CellFormat.time(defined.nextRunAt()) + "."));
        }
    }

    @Command(name = "list", aliases = "ls", description = "List the schedules.", footer = "  berth schedule list")
    static final class ListAll extends ListCommand {
        @Override
        protected int report() {
            return list(ApiRoute.schedules(), clusterHasNo("schedules."), schedules -> {
                Table table = new Table().row("NAME", "LABELS", "WHEN", "KEEP", "VOLUMES", "LAST RUN", "NEXT RUN");
                schedules.forEach(each -> table.row(
                        each.name(),
                        CellFormat.pairs(each.selector()),
                        when(each),
                        String.valueOf(each.keep()),
                        volumes(each),
                        CellFormat.time(each.lastRunAt()),
                        CellFormat.time(each.nextRunAt())));
                return table.columnIfAny(
                        "REASON",
                        schedules.stream()
                                .map(each -> requireNonNullElse(each.reason(), CellFormat.text(each.lastError())))
                                .toList());
            });
        }
    }

    @Command(
            name = "status",
            description = "Show a schedule, and how its last run went.",
            footer = "  berth schedule status hourly")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The schedule.")
        private String name = "";

        @Override
        protected int run() {
            return show(
                    ApiRoute.schedule(name),
                    schedule -> new Table()
                            .field("Name", schedule.name())
                            .field("Labels", CellFormat.pairs(schedule.selector()))
                            .field("When", when(schedule))
                            .field("Keep", String.valueOf(schedule.keep()))
                            .field("Parameters", CellFormat.pairs(schedule.parameters()))
                            .field("Volumes", volumes(schedule))
                            .field("Last run", CellFormat.time(schedule.lastRunAt()))
                            .field("Next run", CellFormat.time(schedule.nextRunAt()))
                            .field("Last error", schedule.lastError())
                            .field("Reason", schedule.reason())
                            .field("Trace", schedule.traceUrl())
                            .print(out(), ""));
        }
    }

    @Command(
            name = "delete",
            aliases = "rm",
            description = "Delete a schedule. Its snapshots stay.",
            footer = "  berth schedule delete hourly")
    static final class Delete extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The schedule.")
        private String name = "";

        @Override
        protected int run() {
            ApiRoute<GoneJson> route =
                    ApiRoute.inCluster("schedules", GoneJson.class).then(Names.require(name, "Schedule"));
            return finish(
                    watch(name, null, time -> api().delete(route, time)),
                    gone -> "Schedule " + name + " is gone. Its snapshots stay.");
        }
    }
}
