package berth.client.run;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.cluster.NodeJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells an attachment that is gone from one that Temporal has merely lost. Its path is still there then, and the
 * node's worker soon freezes the cluster and reports it.
 */
final class LostRecords {
    /** Twice what a worker takes to notice. */
    private static final Duration UNTIL_FROZEN = Duration.ofSeconds(30);

    private final ApiClient api;
    private final String node;
    private final Map<String, Path> paths = new ConcurrentHashMap<>();
    private final Map<String, Long> missedAtNanos = new ConcurrentHashMap<>();

    LostRecords(ApiClient api, String node) {
        this.api = api;
        this.node = node;
    }

    void watch(String volume, String path) {
        paths.put(volume, Path.of(path));
    }

    /** The records have all of it. */
    void found(String volume) {
        missedAtNanos.remove(volume);
    }

    /** For a volume whose attachment the records lack. Throws {@link ApiException} if the API is away. */
    boolean mayExplain(String volume) {
        Path path = paths.get(volume);
        if (path == null
                || Files.notExists(path)
                || api.find(ApiRoute.node(node))
                        .filter(found -> NodeJson.FENCED.equals(found.state()))
                        .isPresent()) {
            return false;
        }
        long since = missedAtNanos.computeIfAbsent(volume, first -> System.nanoTime());
        return System.nanoTime() - since < UNTIL_FROZEN.toNanos()
                || api.find(ApiRoute.cluster())
                        .filter(cluster -> ClusterJson.FROZEN.equals(cluster.state()))
                        .isPresent();
    }
}
