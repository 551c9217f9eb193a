package berth.workflows.plugin;

import berth.workflows.message.Message;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Start;
import berth.workflows.runtime.EntityLoop;

/** One run of a plugin's workflow. */
public final class PluginRun implements PluginWorkflow {
    private final EntityLoop<PluginState> loop;

    public PluginRun(Start<PluginState> start) {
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
    public void nodeReported(Message.TellPlugin notice) {
        loop.apply(now -> loop.entity().nodeReported(notice.node(), notice.presence(), now));
    }

    @Override
    public void await(String workflowId, long seenVersion) {
        loop.apply(now -> loop.entity().await(workflowId, seenVersion));
    }
}
