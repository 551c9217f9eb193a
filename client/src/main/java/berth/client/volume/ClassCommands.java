package berth.client.volume;

import static java.util.Objects.requireNonNullElse;

import berth.client.command.ClientCommand;
import berth.client.command.CommandGroup;
import berth.client.command.ListCommand;
import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.rest.ApiRoute;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.OwnershipJson;
import berth.model.rest.volume.TopologyJson;
import berth.model.rest.volume.VolumeBody;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "class",
        description = "Define defaults for new volumes.",
        subcommands = {
            ClassCommands.Create.class,
            ClassCommands.ListAll.class,
            ClassCommands.Status.class,
            ClassCommands.Delete.class
        })
public final class ClassCommands extends CommandGroup {
    static String ownership(@Nullable OwnershipJson top) {
        return top == null
                ? ""
                : (CellFormat.text(top.uid()) + (top.gid() == null ? "" : ":" + top.gid()) + " "
                                + CellFormat.text(top.mode()))
                        .strip();
    }

    @Command(
            name = "create",
            description = "Define a class, or replace it. Volumes that exist stay as they are.",
            footer = {
                "  berth class create fast --plugin ebs --parameter type=gp3 --fs-type xfs --size 10GiB",
                "  berth volume create db --class fast"
            })
    static final class Create extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The class.")
        private String name = "";

        @Mixin
        private final NewVolumeOptions options = new NewVolumeOptions();

        @Override
        protected int run() {
            ApiRoute<ClassJson> route = ApiRoute.volumeClass(name);
            ClassJson body = ClassJson.of(null, options.toBody(more -> {}, this::warn));
            return finish(
                    watch(name, null, time -> api().put(route, body, time)), saved -> "Class " + name + " is defined.");
        }
    }

    @Command(name = "list", aliases = "ls", description = "List the classes.", footer = "  berth class list")
    static final class ListAll extends ListCommand {
        @Override
        protected int report() {
            return list(ApiRoute.classes(), clusterHasNo("classes."), classes -> {
                Table table = new Table().row("NAME", "PLUGIN", "SIZE", "PARAMETERS");
                classes.forEach(each -> table.row(
                        each.name(),
                        each.plugin(),
                        CellFormat.capacity(range(each).min()),
                        CellFormat.pairs(each.parameters())));
                return table;
            });
        }
    }

    @Command(name = "status", description = "Show a class.", footer = "  berth class status fast")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The class.")
        private String name = "";

        @Override
        protected int run() {
            return show(ApiRoute.volumeClass(name), found -> {
                TopologyJson topology = requireNonNullElse(found.topology(), new TopologyJson(null, null));
                new Table()
                        .field("Name", found.name())
                        .field("Plugin", found.plugin())
                        .field("Node", found.node())
                        .field("Protected", Boolean.TRUE.equals(found.isProtected()) ? "yes" : "")
                        .field("Least size", CellFormat.capacity(range(found).min()))
                        .field("Greatest size", CellFormat.capacity(range(found).max()))
                        .field("Grows", CellFormat.autoGrow(found.autoGrow()))
                        .field("Access", CellFormat.capabilities(requireNonNullElse(found.capabilities(), List.of())))
                        .field("File system", found.fsType())
                        .field("Mount flags", String.join(" ", requireNonNullElse(found.mountFlags(), List.of())))
                        .field("Mount group", found.mountGroup())
                        .field("Ownership", ownership(found.ownership()))
                        .field("Topology", CellFormat.topologies(topology.required()))
                        .field("Preferred topology", CellFormat.topologies(topology.preferred()))
                        .field("Labels", CellFormat.pairs(found.labels()))
                        .field("Parameters", CellFormat.pairs(found.parameters()))
                        .field("Mutable parameters", CellFormat.pairs(found.mutableParameters()))
                        .field("Context", CellFormat.pairs(found.context()))
                        .field("Secrets", CellFormat.pairs(found.secrets()))
                        .field("Secrets folder", found.secretsRef())
                        .field("Secrets folders", CellFormat.pairs(found.secretsRefs()))
                        .print(out(), "");
            });
        }
    }

    @Command(
            name = "delete",
            aliases = "rm",
            description = "Delete a class. Its volumes stay as they are.",
            footer = "  berth class delete fast")
    static final class Delete extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The class.")
        private String name = "";

        @Override
        protected int run() {
            ApiRoute<ClassJson> route = ApiRoute.volumeClass(name);
            return finish(watch(name, null, time -> api().delete(route, time)), gone -> "Class " + name + " is gone.");
        }
    }

    private static VolumeBody.Range range(ClassJson found) {
        return requireNonNullElse(found.capacity(), new VolumeBody.Range(null, null));
    }
}
