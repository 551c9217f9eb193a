package berth.workflows.entity;

import berth.core.ClusterSettings;
import berth.core.ClusterState;
import berth.workflows.api.ClusterWorkflow;
import berth.workflows.api.Start;

/** One run of a cluster's workflow. */
final class ClusterRun implements ClusterWorkflow {
    private final EntityLoop<ClusterState> loop;

    ClusterRun(Start<ClusterState> start) {
        loop = new EntityLoop<>(start, finished -> {});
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
