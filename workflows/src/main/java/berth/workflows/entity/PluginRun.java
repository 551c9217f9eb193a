package berth.workflows.entity;

import berth.core.entity.Notice;
import berth.core.plugin.PluginState;
import berth.workflows.api.PluginWorkflow;
import berth.workflows.api.Start;

/** One run of a plugin's workflow. */
final class PluginRun implements PluginWorkflow {
    private final EntityLoop<PluginState> loop;

    PluginRun(Start<PluginState> start) {
        loop = new EntityLoop<>(start, finished -> {});
    }

    @Override
    public void run(Start<PluginState> start) {
        loop.run();
    }

    @Override
    public void controllerReported(PluginState.ControllerReport report) {
        loop.apply(now -> loop.entity().controllerReported(report, now));
    }

    @Override
    public void nodeReported(Notice.TellPlugin notice) {
        loop.apply(now -> loop.entity().nodeReported(notice.node(), notice.presence(), now));
    }

    @Override
    public void await(String workflowId, long seenVersion) {
        loop.apply(now -> loop.entity().await(workflowId, seenVersion));
    }
}
