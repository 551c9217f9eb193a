package berth.workflows.node;

import berth.model.id.PluginName;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.message.Stamp;
import berth.workflows.node.rules.LedgerSummary;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.protocol.NodeSignals;
import berth.workflows.protocol.Retriable;
import berth.workflows.protocol.Start;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** A host: its plugins and boot ID, its drain and fence, and the volumes that claim it. */
@WorkflowInterface
public interface NodeWorkflow extends NodeSignals {
    String TYPE = "Node";

    @WorkflowMethod(name = TYPE)
    void run(Start<NodeState> start);

    enum Order {
        DRAIN,
        UNDRAIN,
        /** Refused while the node's worker answers a ping. */
        FENCE,
        FORCE_FENCE,
        UNFENCE,
        DELETE
    }

    @UpdateMethod
    void order(Order order, Stamp stamp);

    @UpdateValidatorMethod(updateName = "order")
    void checkOrder(Order order, Stamp stamp);

    @SignalMethod
    void report(NodeReport report);

    @UpdateMethod
    void reportLedger(LedgerSummary ledger);

    @UpdateValidatorMethod(updateName = "reportLedger")
    void checkLedger(LedgerSummary ledger);

    /** Tells the volumes of an order that was repeated during a freeze, which lets their calls pass. */
    @SignalMethod
    void confirmOrder();

    /** Passed on to the volumes that claim the node, also those whose claims are still on their way. */
    @SignalMethod
    void clusterConfigured(ClusterSettings settings);

    /** The same for a plugin's settings. */
    @SignalMethod
    void pluginConfigured(PluginName plugin, ControllerInfo info);

    /** A second worker has the node's name, and takes no work. */
    @SignalMethod
    void clashed(String text);

    @SignalMethod(name = Retriable.SIGNAL)
    void retryNow();
}
