package berth.client.docker;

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
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Create, Get, List and Remove. The engine's volumes are the cluster's, under the same names. */
final class VolumeCalls {
    // Docker gives a Remove one minute.
    private static final Duration REMOVE_WAIT = Duration.ofSeconds(25);
    private static final Duration LIST_LAG = Duration.ofSeconds(10);

    private record Status(
            String reclaim,
            String state,
            @Nullable String reason,
            String plugin,
            @Nullable String externalId,
            @Nullable Long capacityBytes,
            String traceUrl,
            List<Holder> attachments) {}

    private record Holder(String name, String node, String state) {}

    private record Outage(String state, String reason) {}

    private final ApiClient api;
    private final KnownVolumes known;
    private final MountDetacher detacher;
    private final UnusedMounts unused;
    private final @Nullable String defaultPlugin;
    private final Consumer<String> log;
    private final Map<String, Long> changedAtNanos = new ConcurrentHashMap<>();

    VolumeCalls(
            ApiClient api,
            KnownVolumes known,
            MountDetacher detacher,
            UnusedMounts unused,
            @Nullable String defaultPlugin,
            Consumer<String> log) {
        this.api = api;
        this.known = known;
        this.detacher = detacher;
        this.unused = unused;
        this.defaultPlugin = defaultPlugin;
        this.log = log;
    }

    /** Never changes a volume that exists: {@code reclaim=delete} would let a Remove destroy its older data. */
    void create(String name, Map<String, String> given, CallDeadline deadline) {
        CreateOptions options = new CreateOptions(given);
        Optional<VolumeJson> existing = api.find(ApiRoute.volume(name));
        while (existing.filter(VolumeCalls::isDeleting).isPresent()) {
            deadline.pause("An earlier volume " + name + " is still being deleted. " + reason(existing.get()));
            existing = api.find(ApiRoute.volume(name));
        }
        if (existing.isEmpty()) {
            make(name, options, deadline);
        } else {
            options.unmetBy(existing.get()).ifPresent(option -> {
                throw new DockerCallException("Volume " + name + " exists already, and differs in option " + option
                        + ". Leave the option out to use it as it is, or choose another name.");
            });
        }
        known.add(name);
    }

    /** What {@code docker volume inspect} shows. Throws if there is no such volume. */
    Record status(String name) {
        Optional<VolumeJson> volume;
        try {
            volume = find(name);
        } catch (ApiException e) {
            if (!known.contains(name)) {
                throw e;
            }
            // Docker takes any error for "no such volume", and would run the container on a new local one.
            return new Outage("unknown", e.getMessage());
        }
        if (volume.isEmpty()) {
            known.remove(name);
            throw new DockerCallException("no such volume: " + name + ", in cluster " + api.cluster() + ".");
        }
        known.add(name);
        return statusOf(volume.get());
    }

    SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>();
        api.list(ApiRoute.volumes()).stream()
                .filter(volume -> !isDeleting(volume))
                .forEach(volume -> names.add(volume.id()));
        // The API's lists lag, and Podman's `volume reload` drops whatever a List lacks.
        forgetOldChanges();
        for (String name : changedAtNanos.keySet()) {
            names.remove(name);
            find(name).ifPresent(volume -> names.add(name));
        }
        return names;
    }

    void remove(String name, CallDeadline deadline) {
        Optional<VolumeJson> volume = find(name);
        if (volume.isEmpty()) {
            detacher.requireCluster(name);
            known.remove(name);
            return;
        }
        // Another host may remove the volume and create a new one under its name while this call waits.
        String uid = volume.get().uid();
        Predicate<VolumeJson> same = found -> Objects.equals(found.uid(), uid);
        String whyKept = unused.dropIfUnused(name);
        if (detacher.detachOrphans(volume.get())) {
            volume = find(name).filter(same);
        }
        while (volume.filter(VolumeCalls::isAboutToBeFree).isPresent() && !deadline.hasLasted(REMOVE_WAIT)) {
            deadline.pause("Volume " + name + " is still detaching.");
            volume = find(name).filter(same);
        }
        try {
            volume.ifPresent(found -> delete(name, found));
        } catch (ApiException e) {
            throw e.is(ProblemCode.VOLUME_IN_USE) && !whyKept.isEmpty()
                    ? new DockerCallException(e.getMessage() + " " + whyKept)
                    : e;
        }
        known.remove(name);
    }

    private void make(String name, CreateOptions options, CallDeadline deadline) {
        String plugin = options.plugin().orElse(defaultPlugin);
        if (plugin == null) {
            throw new DockerCallException("Volume " + name + " needs a CSI plugin. Name one with -o plugin=NAME, or"
                    + " start berth docker-plugin with --default-plugin. `berth plugin list` shows them.");
        }
        ApiAnswer<VolumeJson> answer = api.put(ApiRoute.volume(name), options.body(plugin), deadline.limit());
        noteChange(name);
        if (!answer.finished()) {
            throw new DockerCallException(
                    "Volume " + name + " is still being created, and the work goes on. " + reason(answer.body()));
        }
        log.accept("Created volume " + name + ".");
    }

    private void delete(String name, VolumeJson volume) {
        boolean destroy = CreateOptions.destroysOnRemove(volume);
        // Never repeated: a 0.1.0 server gives no uid, and by then the name could be another volume's.
        ApiRoute<VolumeJson> route = ApiRoute.volume(name).with("uid", volume.uid());
        ApiAnswer<VolumeJson> answer = api.delete(route.withFlag("destroy", destroy), REMOVE_WAIT);
        noteChange(name);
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

    private Optional<VolumeJson> find(String name) {
        return api.find(ApiRoute.volume(name)).filter(volume -> !isDeleting(volume));
    }

    private void noteChange(String name) {
        forgetOldChanges();
        changedAtNanos.put(name, System.nanoTime());
    }

    private void forgetOldChanges() {
        changedAtNanos.values().removeIf(at -> System.nanoTime() - at > LIST_LAG.toNanos());
    }

    private static Status statusOf(VolumeJson volume) {
        return new Status(
                CreateOptions.destroysOnRemove(volume) ? "delete" : "retain",
                volume.state(),
                volume.reason(),
                volume.plugin(),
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

    private static boolean isDeleting(VolumeJson volume) {
        return VolumeJson.DELETING.equals(volume.state());
    }

    private static String reason(VolumeJson volume) {
        return CellFormat.text(volume.reason());
    }
}
