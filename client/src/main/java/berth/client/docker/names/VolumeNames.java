package berth.client.docker.names;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Which volumes the cluster has. Docker takes any failed Get for "no such volume", and starts the container on a new
 * local one. So the names are kept on this host, and a name is dropped only when the API says that it is gone.
 */
public final class VolumeNames {
    /** With the lag of the API's lists and the time to read them, no name is more than a minute late. */
    public static final Duration REFRESH_EVERY = Duration.ofSeconds(45);

    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final Duration LIST_LAG = Duration.ofSeconds(10);

    private final ApiClient api;
    private final NameFolder known;
    private final NameFolder hidden;
    private final Consumer<String> log;
    private final Map<String, Long> removedAtNanos = new ConcurrentHashMap<>();

    public VolumeNames(ApiClient api, Path dataDir, Consumer<String> log) {
        this.api = api;
        this.known = new NameFolder(dataDir.resolve("known"), log);
        this.hidden = new NameFolder(dataDir.resolve("hidden"), log);
        this.log = log;
    }

    /** Runs until the thread is interrupted. */
    public void keepFresh(Duration every) {
        String lastError = "";
        try {
            while (true) {
                long start = System.nanoTime();
                try {
                    refresh();
                    lastError = "";
                    Thread.sleep(Math.max(
                            0, every.minusNanos(System.nanoTime() - start).toMillis()));
                } catch (RuntimeException e) {
                    String error = String.valueOf(e.getMessage());
                    if (!error.equals(lastError)) {
                        log.accept("Cannot list the cluster's volumes, so Docker would take one that is new to this"
                                + " host for a local volume. " + error);
                    }
                    lastError = error;
                    Thread.sleep(RETRY.toMillis());
                }
                known.saveIfBehind();
                hidden.saveIfBehind();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Reads the names from the API. Throws {@link ApiException} if it cannot. */
    public void refresh() {
        removedAtNanos.values().removeIf(at -> System.nanoTime() - at > LIST_LAG.toNanos());
        Set<String> doubtful = new HashSet<>(known.all());
        doubtful.addAll(removedAtNanos.keySet());
        api.forEach(ApiRoute.volumes().with("limit", "1000"), answer -> {
            String name = Names.require(answer.body().id(), "A volume in the API's list");
            // The list lags, so it may lack a new volume, and still have a removed one.
            if (isDeleting(answer.body()) || removedAtNanos.containsKey(name)) {
                doubtful.add(name);
            } else {
                known.add(name);
                doubtful.remove(name);
            }
        });
        if (!doubtful.isEmpty() && !isFrozen()) {
            doubtful.forEach(name -> find(name).ifPresentOrElse(found -> known.add(name), () -> drop(name)));
        }
    }

    /** The volume, unless there is none or it is being deleted. */
    public Optional<VolumeJson> find(String name) {
        return api.find(ApiRoute.volume(name)).filter(volume -> !isDeleting(volume));
    }

    /** A frozen cluster may have lost records, so a volume that it lacks may still come back. */
    public boolean isFrozen() {
        return api.find(ApiRoute.cluster())
                .filter(cluster -> ClusterJson.FROZEN.equals(cluster.state()))
                .isPresent();
    }

    public boolean contains(String name) {
        return known.contains(name);
    }

    public NavigableSet<String> all() {
        return known.all();
    }

    public boolean isHidden(String name) {
        return hidden.contains(name);
    }

    /** The volume exists, and this host's engine has asked for it by name, so it is hidden no longer. */
    public void show(String name) {
        known.add(name);
        hidden.remove(name);
    }

    /** The name stays known, so that a container which asks for it gets the cluster's volume. */
    public void hide(String name) {
        known.add(name);
        hidden.add(name);
    }

    /** The volume is gone. */
    public void drop(String name) {
        if (known.contains(name)) {
            removedAtNanos.put(name, System.nanoTime());
        }
        hidden.remove(name);
        known.remove(name);
    }

    public static boolean isDeleting(VolumeJson volume) {
        return VolumeJson.DELETING.equals(volume.state());
    }
}
