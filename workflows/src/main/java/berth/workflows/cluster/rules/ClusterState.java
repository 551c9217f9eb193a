package berth.workflows.cluster.rules;

import berth.model.id.ClusterId;
import berth.model.text.Durations;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.info.ClusterSettings;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A cluster's settings. The last worker to start wins. */
public final class ClusterState extends EntityState implements Entity {
    private final ClusterId cluster;
    private ClusterSettings settings = ClusterSettings.DEFAULTS;

    /** A host that was in touch before this time has known other records. Absent if 0.1.0 started the workflow. */
    private @Nullable Instant startedAt;

    @JsonCreator
    public ClusterState(@JsonProperty("cluster") ClusterId cluster) {
        this.cluster = cluster;
    }

    public static ClusterState starting(ClusterId cluster, Instant now, ClusterSettings settings) {
        ClusterState state = new ClusterState(cluster);
        state.startedAt = now;
        state.settings = settings;
        return state;
    }

    public boolean startedAfter(Instant time) {
        return startedAt != null && startedAt.isAfter(time);
    }

    public ClusterSettings settings() {
        return settings;
    }

    public void configure(ClusterSettings latest) {
        settings = latest;
        changed();
    }

    @Override
    public ClusterState memo() {
        return this;
    }

    @Override
    public ClusterId cluster() {
        return cluster;
    }

    @Override
    public String details(Instant now) {
        return "Each volume call has a deadline of " + Durations.format(settings.rpcTimeout()) + ".";
    }
}
