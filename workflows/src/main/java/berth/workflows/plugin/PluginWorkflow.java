package berth.workflows.plugin;

import berth.model.spec.PluginSettings;
import berth.workflows.message.Stamp;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.PluginSignals;
import berth.workflows.protocol.Start;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** A plugin: its settings, its controller's fingerprint and health, its nodes, and who waits for the controller. */
@WorkflowInterface
public interface PluginWorkflow extends PluginSignals {
    String TYPE = "Plugin";

    @WorkflowMethod(name = TYPE)
    void run(Start<PluginState> start);

    @SignalMethod
    void controllerReported(PluginState.ControllerReport report);

    @UpdateMethod
    void configure(PluginSettings settings, Stamp stamp);

    @UpdateValidatorMethod(updateName = "configure")
    void checkConfigure(PluginSettings settings, Stamp stamp);

    @SignalMethod
    void settingsRecalled(PluginSettings settings);
}
