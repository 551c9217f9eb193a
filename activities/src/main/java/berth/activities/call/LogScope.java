package berth.activities.call;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Puts the cluster, the volume and the node on a log line. */
public record LogScope(ClusterId cluster, @Nullable NodeId node) {
    public void about(@Nullable VolumeId volume, @Nullable NodeId otherNode, Runnable log) {
        Map<String, String> outer = MDC.getCopyOfContextMap();
        MDC.put("cluster", cluster.value());
        Optional.ofNullable(volume).ifPresent(id -> MDC.put("volume", id.value()));
        Optional.ofNullable(otherNode == null ? node : otherNode).ifPresent(id -> MDC.put("node", id.value()));
        try {
            log.run();
        } finally {
            MDC.setContextMap(outer == null ? Map.of() : outer);
        }
    }

    /** Wraps a thread's task, so that all its lines name this worker's cluster and node. */
    public Runnable around(Runnable task) {
        return () -> about(null, null, task);
    }
}
