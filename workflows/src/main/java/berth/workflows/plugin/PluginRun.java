package berth.workflows.plugin;

import berth.model.spec.PluginSettings;
import berth.workflows.message.Message;
import berth.workflows.message.Stamp;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.ControllerListener;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.runtime.EntityLoop;
import berth.workflows.runtime.Signals;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;

/** One run of a plugin's workflow. */
public final class PluginRun implements PluginWorkflow {
    private final EntityLoop<PluginState> loop;

    public PluginRun(Start<PluginState> start) {
        loop = new EntityLoop<>(start, this::signal);
    }

    @Override
    public void run(Start<PluginState> start) {
        loop.run();
    }

    @Override
    public void controllerReported(PluginState.ControllerReport report) {
        loop.applyAndShow(now -> loop.entity().controllerReported(report, now));
    }

    @Override
    public void checkConfigure(PluginSettings settings, Stamp stamp) {
        RefusalFailures.validate(() -> loop.entity().checkConfigure(stamp, EntityLoop.now()));
    }

    @Override
    public void configure(PluginSettings settings, Stamp stamp) {
        loop.applyAndShow(now -> loop.entity().configure(settings, stamp, now));
    }

    @Override
    public void settingsRecalled(PluginSettings settings) {
        loop.applyAndShow(now -> loop.entity().settingsRecalled(settings, now));
    }

    @Override
    public void nodeReported(Message.NodeReported message) {
        loop.apply(now -> loop.entity().nodeReported(message.node(), message.presence(), now));
    }

    @Override
    public void await(String workflowId, long seenVersion) {
        loop.apply(now -> loop.entity().await(workflowId, seenVersion));
    }

    private Promise<Void> signal(String to, Message message) {
        return message instanceof Message.ControllerChanged
                ? Async.procedure(
                        Signals.stub(ControllerListener.class, to)::controllerChanged,
                        loop.entity().info())
                : Signals.standard(to, message);
    }
}
