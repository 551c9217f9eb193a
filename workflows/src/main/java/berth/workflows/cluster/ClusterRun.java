package berth.workflows.cluster;

import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.info.ClusterSettings;
import berth.workflows.protocol.Start;
import berth.workflows.runtime.EntityLoop;

/** One run of a cluster's workflow. */
public final class ClusterRun implements ClusterWorkflow {
    private final EntityLoop<ClusterState> loop;

    public ClusterRun(Start<ClusterState> start) {
        loop = new EntityLoop<>(start);
    }

    @Override
    public void run(Start<ClusterState> start) {
        loop.run();
    }

    @Override
    public void configure(ClusterSettings settings) {
        loop.apply(now -> loop.entity().configure(settings));
    }
}
