package berth.workflows.cluster.rules;

import berth.model.id.ClusterId;
import berth.model.text.Durations;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.info.ClusterSettings;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;

/** A cluster's settings. The last worker to start wins. */
public final class ClusterState extends EntityState implements Entity {
    private final ClusterId cluster;
    private ClusterSettings settings = ClusterSettings.DEFAULTS;

    @JsonCreator
    public ClusterState(@JsonProperty("cluster") ClusterId cluster) {
        this.cluster = cluster;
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
