package berth.client.docker;

import berth.client.docker.names.VolumeNames;
import berth.client.output.CellFormat;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.problem.ProblemCode;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.VolumeJson;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Create, Get, List and Remove. The engine's volumes are the cluster's, under the same names. */
final class VolumeCalls {
    // Docker gives a Remove one minute.
    private static final Duration REMOVE_WAIT = Duration.ofSeconds(25);

    private record Status(
            String reclaim,
            String state,
            @Nullable String reason,
            String plugin,
            @Nullable String volumeClass,
            @Nullable String node,
            @Nullable String createdOn,
            @Nullable String externalId,
            @Nullable Long capacityBytes,
            String traceUrl,
            List<Holder> attachments) {}

    private record Holder(String name, String node, String state) {}

    private record Outage(String state, String reason) {}

    private final ApiClient api;
    private final VolumeNames names;
    private final VolumeDefaults defaults;
    private final MountDetacher detacher;
    private final UnusedMounts unused;
    private final String node;
    private final boolean hideOthers;
    private final Consumer<String> log;

    VolumeCalls(
            ApiClient api,
            VolumeNames names,
            MountDetacher detacher,
            UnusedMounts unused,
            DockerPlugin.Settings settings,
            Consumer<String> log) {
        this.api = api;
        this.names = names;
        this.detacher = detacher;
        this.unused = unused;
        this.node = settings.host().node();
        this.hideOthers = settings.hideOthers();
        this.defaults = new VolumeDefaults(api, node, settings.defaultPlugin(), settings.defaultClass());
        this.log = log;
    }

    /** Never changes a volume that exists: {@code reclaim=delete} would let a Remove destroy its older data. */
    void create(String name, Map<String, String> given, CallDeadline deadline) {
        CreateOptions options = new CreateOptions(given);
        Optional<VolumeJson> existing = api.find(ApiRoute.volume(name));
        while (existing.filter(VolumeNames::isDeleting).isPresent()) {
            deadline.pause("An earlier volume " + name + " is still being deleted. " + reason(existing.get()));
            existing = api.find(ApiRoute.volume(name));
        }
        if (existing.isEmpty()) {
            existing = make(name, options, deadline);
        }
        existing.flatMap(options::unmetBy).ifPresent(option -> {
            throw new DockerCallException("Volume " + name + " exists already, and differs in option " + option
                    + ". Leave the option out to use it as it is, or choose another name.");
        });
        names.show(name);
    }

    /** What {@code docker volume inspect} shows. Throws if there is no such volume. */
    Record status(String name) {
        Optional<VolumeJson> volume;
        try {
            volume = names.find(name);
            if (volume.isEmpty() && names.contains(name) && names.isFrozen()) {
                return new Outage("unknown", "The cluster is frozen, and has no record of this volume yet.");
            }
        } catch (ApiException e) {
            if (!names.contains(name)) {
                throw e;
            }
            names.show(name);
            return new Outage("unknown", e.getMessage());
        }
        if (volume.isEmpty()) {
            names.drop(name);
            throw new DockerCallException("no such volume: " + name + ", in cluster " + api.cluster() + ".");
        }
        names.show(name);
        return statusOf(volume.get());
    }

    NavigableSet<String> list() {
        try {
            names.refresh();
        } catch (ApiException e) {
            if (names.all().isEmpty()) {
                throw e;
            }
            // After a List that fails, `podman volume reload` forgets every volume of the plugin.
            log.accept("A List has the names that were last seen. " + e.getMessage());
        }
        NavigableSet<String> listed = names.all();
        listed.removeIf(name -> hideOthers && names.isHidden(name));
        return listed;
    }

    void remove(String name, CallDeadline deadline) {
        Optional<VolumeJson> volume = names.find(name);
        if (volume.isEmpty()) {
            detacher.requireCluster(name);
            names.drop(name);
            return;
        }
        // Another host may remove the volume and create a new one under its name while this call waits.
        String uid = volume.get().uid();
        Predicate<VolumeJson> same = found -> Objects.equals(found.uid(), uid);
        String whyKept = unused.dropIfUnused(name);
        boolean released = detacher.detachOrphans(volume.get());
        if (hideOthers && !VolumeLabels.wasCreatedOn(volume.get(), node)) {
            hide(name, whyKept);
            return;
        }
        if (released) {
            volume = names.find(name).filter(same);
        }
        while (volume.filter(VolumeCalls::isAboutToBeFree).isPresent() && !deadline.hasLasted(REMOVE_WAIT)) {
            deadline.pause("Volume " + name + " is still detaching.");
            volume = names.find(name).filter(same);
        }
        try {
            volume.ifPresent(found -> delete(name, found));
        } catch (ApiException e) {
            throw e.is(ProblemCode.VOLUME_IN_USE) && !whyKept.isEmpty()
                    ? new DockerCallException(e.getMessage() + " " + whyKept)
                    : e;
        }
        names.drop(name);
    }

    private void hide(String name, String whyKept) {
        if (!whyKept.isEmpty()) {
            throw new DockerCallException("Volume " + name + " is in use on this host. " + whyKept);
        }
        names.hide(name);
        log.accept("Volume " + name + " was made elsewhere, so it is only hidden on this host. `berth volume delete "
                + name + "` removes it from the cluster.");
    }

    /** Returns the volume that another host made meanwhile, if that is why this one could not be made. */
    private Optional<VolumeJson> make(String name, CreateOptions options, CallDeadline deadline) {
        ApiAnswer<VolumeJson> answer;
        try {
            answer = api.put(ApiRoute.volume(name), defaults.complete(name, options), deadline.limit());
        } catch (ApiException e) {
            // Two hosts that run one Compose file at once differ in their defaults, if only in the node.
            if (e.status() == 409) {
                return Optional.of(names.find(name).orElseThrow(() -> e));
            }
            throw e;
        }
        names.show(name);
        if (!answer.finished()) {
            throw new DockerCallException(
                    "Volume " + name + " is still being created, and the work goes on. " + reason(answer.body()));
        }
        log.accept("Created volume " + name + ".");
        return Optional.empty();
    }

    private void delete(String name, VolumeJson volume) {
        boolean destroy = VolumeLabels.destroysOnRemove(volume);
        // Never repeated: a 0.1.0 server gives no uid, and by then the name could be another volume's.
        ApiRoute<VolumeJson> route = ApiRoute.volume(name).with("uid", volume.uid());
        ApiAnswer<VolumeJson> answer = api.delete(route.withFlag("destroy", destroy), REMOVE_WAIT);
        if (!answer.finished()) {
            log.accept("Volume " + name + " is still being removed, and the work goes on. " + reason(answer.body()));
        } else if (destroy) {
            log.accept("Removed volume " + name + ", and destroyed its data.");
        } else {
            log.accept("Removed volume " + name + ", and kept its data. To use it again, create it with -o plugin="
                    + volume.plugin() + " -o external-id="
                    + CellFormat.text(volume.externalId()));
        }
    }

    private static Status statusOf(VolumeJson volume) {
        return new Status(
                VolumeLabels.destroysOnRemove(volume) ? "delete" : "retain",
                volume.state(),
                volume.reason(),
                volume.plugin(),
                volume.className(),
                volume.node(),
                volume.labels().get(VolumeLabels.CREATED_ON),
                volume.externalId(),
                volume.capacityBytes(),
                volume.traceUrl(),
                volume.attachments().stream()
                        .map(each -> new Holder(each.name(), each.node(), each.state()))
                        .toList());
    }

    private static boolean isAboutToBeFree(VolumeJson volume) {
        return !volume.attachments().isEmpty()
                && volume.attachments().stream().allMatch(each -> AttachmentJson.DETACHING.equals(each.state()));
    }

    private static String reason(VolumeJson volume) {
        return CellFormat.text(volume.reason());
    }
}
