package berth.workflows.inquiry;

import berth.model.report.ForeignSnapshot;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageCapacity;
import berth.model.report.StorageInventory;
import berth.model.report.VolumeStats;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.step.NodeTarget;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/** Short workflows that put one question to a driver, since only workers can reach its sockets. */
public final class Inquiries {
    private Inquiries() {}

    @WorkflowInterface
    public interface Stats {
        @WorkflowMethod(name = "VolumeStats")
        List<VolumeStats> ask(PluginRef subject, List<NodeTarget> targets);
    }

    @WorkflowInterface
    public interface Room {
        @WorkflowMethod(name = "StorageCapacity")
        StorageCapacity ask(StorageActivities.CapacityQuestion question);
    }

    @WorkflowInterface
    public interface Foreign {
        @WorkflowMethod(name = "ForeignVolumes")
        List<ForeignVolume> ask(StorageActivities.ForeignQuestion question);
    }

    @WorkflowInterface
    public interface Snapshots {
        @WorkflowMethod(name = "ForeignSnapshots")
        List<ForeignSnapshot> ask(StorageActivities.SnapshotQuestion question);
    }

    @WorkflowInterface
    public interface Inventory {
        @WorkflowMethod(name = "StorageInventory")
        StorageInventory ask(PluginRef subject);
    }
}
