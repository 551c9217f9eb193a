package berth.client;

import berth.client.rest.Answer;
import berth.client.rest.Route;
import berth.model.text.InvalidInputException;
import berth.model.text.Sizes;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change a volume that exists. */
final class VolumeChanges {
    private VolumeChanges() {}

    /** Reads the volume, edits it and puts it back. Masked secrets keep their values. */
    private abstract static class Edit extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        String id = "";

        final ObjectNode current() {
            if (!(api().get(Route.volume(id)) instanceof ObjectNode volume)) {
                throw new CommandFailure("The API did not answer with a volume. Check --api or BERTH_API.");
            }
            // The API ignores them, and many would pass its limit on a request's size.
            return volume.without("attachments");
        }

        final int save(ObjectNode volume) {
            return finish(put(id, Route.volume(id), volume), saved -> Views.readiness(id, saved));
        }
    }

    @Command(name = "grow", description = "Make a volume larger.", footer = "  berth volume grow db --size 20GiB")
    static final class Grow extends Edit {
        @Option(names = "--size", required = true, paramLabel = "SIZE", order = 1, description = "The new least size.")
        private String size = "";

        @Option(names = "--max-size", paramLabel = "SIZE", order = 2, description = "The new greatest size.")
        private @Nullable String maxSize;

        @Override
        int run() {
            long least = Sizes.parse(size, "--size");
            Long most = maxSize == null ? null : Sizes.parse(maxSize, "--max-size");
            ObjectNode volume = current();
            ObjectNode capacity = Pairs.section(volume, "capacity").put("min", least);
            if (most != null) {
                capacity.put("max", most);
            }
            long limit = capacity.path("max").asLong();
            if (limit > 0 && limit < least) {
                throw new CommandFailure(
                        "Volume " + id + " may have at most " + Sizes.format(limit) + ". Raise that with --max-size.");
            }
            return save(volume);
        }
    }

    @Command(
            name = "modify",
            description = {
                "Change a volume's mutable parameters, secrets or labels, attached or not.",
                "Keys that are not named keep their values. Mount flags are replaced as a whole."
            },
            footer = {
                "  berth volume modify db --mutable-parameter iops=6000",
                "  pass show ceph | berth volume modify db --secret-file userKey=-"
            })
    static final class Modify extends Edit {
        @Mixin
        private final ChangeableSettings settings = new ChangeableSettings();

        @Override
        int run() {
            if (settings.isEmpty()) {
                throw new InvalidInputException("Say what to change, as with --mutable-parameter or --secret-file.");
            }
            ObjectNode volume = current();
            settings.writeTo(volume, this::note);
            return save(volume);
        }
    }

    @Command(
            name = "delete",
            description = "Forget a volume. Its data stays on the storage, unless --destroy is given.",
            footer = {"  berth volume delete db", "  berth volume delete scratch --destroy"})
    static final class Delete extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        private String id = "";

        @Option(names = "--destroy", order = 1, description = "Delete its data too. This cannot be undone.")
        private boolean destroy;

        @Option(
                names = "--force",
                order = 2,
                description = "Give up on a call that the driver keeps refusing. It may then keep the data.")
        private boolean force;

        @Override
        int run() {
            Route route = Route.volume(id);
            Duration time = waitTime();
            Answer answer = watch(
                    id,
                    route,
                    () -> api().delete(route.withFlag("destroy", destroy).withFlag("force", force), time));
            // Deleting what does not exist succeeds too, so say no more of the data than is sure.
            return finish(
                    answer,
                    gone -> "Volume " + id + (destroy || force ? " is gone." : " is forgotten. No data was deleted."));
        }
    }

    @Command(
            name = "recover",
            description = "Restart a volume's workflow from its last state, after someone terminated it.",
            footer = "  berth volume recover db")
    static final class Recover extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        private String id = "";

        @Override
        int run() {
            Route route = Route.volume(id);
            Duration time = waitTime();
            return finish(
                    watch(id, route, () -> api().post(route.then("recover"), time)),
                    volume -> Views.readiness(id, volume));
        }
    }
}
