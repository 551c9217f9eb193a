package berth.client.volume;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.model.rest.volume.RevertBody;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import berth.model.text.Sizes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change a volume that exists. */
final class ChangeCommands {
    private ChangeCommands() {}

    /** Reads the volume, and puts it back with changes. Masked secrets and fields of a newer API keep their values. */
    private abstract static class Edit extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        String id = "";

        final ApiAnswer<VolumeJson> current() {
            return api().getAnswer(ApiRoute.volume(id));
        }

        final int save(RawJson current, VolumeBodyBuilder changes) {
            // The API ignores attachments here, and many of them would pass its limit on a request's size.
            // Protection is kept when omitted; sent back, it would undo a change made since the read.
            RawJson body = current.without("attachments").without("protected").patchedWith(changes.build(null));
            return finish(put(id, ApiRoute.volume(id), body), saved -> VolumeCommands.readiness(id, saved));
        }
    }

    @Command(name = "grow", description = "Make a volume larger.", footer = "  berth volume grow db --size 20GiB")
    static final class Grow extends Edit {
        @Option(names = "--size", required = true, paramLabel = "SIZE", order = 1, description = "The new least size.")
        private String size = "";

        @Option(names = "--max-size", paramLabel = "SIZE", order = 2, description = "The new greatest size.")
        private @Nullable String maxSize;

        @Override
        protected int run() {
            long least = Sizes.parse(size, "--size");
            Long most = maxSize == null ? null : Sizes.parse(maxSize, "--max-size");
            ApiAnswer<VolumeJson> volume = current();
            Long limit = most != null ? most : volume.body().capacity().max();
            if (limit != null && limit > 0 && limit < least) {
                throw new CommandFailure(
                        "Volume " + id + " may have at most " + Sizes.format(limit) + ". Raise that with --max-size.");
            }
            return save(volume.json(), new VolumeBodyBuilder().minBytes(least).maxBytes(most));
        }
    }

    @Command(
            name = "modify",
            description = {
                "Change a volume's mutable parameters, secrets, labels, growth, ownership or protection, attached or not.",
                "Keys that are not named keep their values. Mount flags are replaced as a whole."
            },
            footer = {
                "  berth volume modify db --mutable-parameter iops=6000",
                "  pass show ceph | berth volume modify db --secret-file userKey=-"
            })
    static final class Modify extends Edit {
        @Mixin
        private final MutableVolumeOptions settings = new MutableVolumeOptions();

        @Option(
                names = "--node",
                paramLabel = "NAME",
                order = 49,
                description = "The node that has its data, if it has none yet and its plugin has turned node-local.")
        private @Nullable String node;

        @Override
        protected int run() {
            if (settings.isEmpty() && node == null) {
                throw new InvalidInputException("Say what to change, as with --mutable-parameter or --secret-file.");
            }
            VolumeBodyBuilder changes = new VolumeBodyBuilder();
            RawJson volume = current().json();
            settings.writeTo(changes.node(node), this::warn);
            RawJson kept = settings.stopsGrowth() ? volume.without("autoGrow") : volume;
            return save(settings.dropsOwnership() ? kept.without("ownership") : kept, changes);
        }
    }

    @Command(
            name = "delete",
            aliases = "rm",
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

        @Option(names = "--uid", paramLabel = "UID", order = 3, description = "Touch only the volume with this uid.")
        private @Nullable String uid;

        @Override
        protected int run() {
            ApiRoute<VolumeJson> route = ApiRoute.volume(id);
            if (uid != null) {
                requireUids(uid, route);
            }
            ApiAnswer<VolumeJson> answer = watch(
                    id,
                    route,
                    time -> api().delete(
                                    route.with("uid", uid)
                                            .withFlag("destroy", destroy)
                                            .withFlag("force", force),
                                    time));
            // Deleting a volume that does not exist succeeds too, so the message does not claim that data was
            // destroyed.
            String which = "Volume " + id + (uid == null ? "" : " with uid " + uid);
            return finish(
                    answer, gone -> which + (destroy || force ? " is gone." : " is forgotten. No data was deleted."));
        }

        /** A server that knows no uids would delete whichever volume has the ID. */
        private void requireUids(String wanted, ApiRoute<VolumeJson> route) {
            if (wanted.isBlank()) {
                throw new InvalidInputException("--uid is empty. Give the volume's uid, or leave the option out.");
            }
            if (api().find(route).filter(volume -> volume.uid() == null).isPresent()) {
                throw new CommandFailure("The API gives volume " + id + " no uid, so --uid cannot be checked and"
                        + " nothing was deleted. Upgrade the API, or leave the option out.");
            }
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
        protected int run() {
            ApiRoute<VolumeJson> route = ApiRoute.volume(id);
            return finish(
                    watch(id, route, time -> api().post(route.then("recover"), time)),
                    volume -> VolumeCommands.readiness(id, volume));
        }
    }

    @Command(
            name = "revert",
            description = {
                "Give a detached volume a snapshot's data, under the same ID.",
                "The data that this replaces stays, as another volume."
            },
            footer = "  berth volume revert db --snapshot nightly")
    static final class Revert extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        private String id = "";

        @Option(
                names = "--snapshot",
                required = true,
                paramLabel = "NAME",
                order = 1,
                description = "See berth snapshot list --volume ID.")
        private String snapshot = "";

        @Override
        protected int run() {
            ApiRoute<VolumeJson> route = ApiRoute.volume(id);
            RevertBody body = new RevertBody(Names.require(snapshot, "--snapshot"));
            return finish(
                    watch(id, route, time -> api().post(route.then("revert"), body, time)),
                    volume -> "Volume " + id + " has the data of snapshot " + snapshot + "."
                            + (volume.replaced() == null
                                    ? ""
                                    : " What it had before is now volume " + volume.replaced() + "."));
        }
    }
}
