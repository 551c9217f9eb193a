package berth.workflows.api;

import berth.core.csi.Segments;
import berth.core.id.ClusterId;
import berth.core.id.PluginName;
import berth.core.view.ForeignVolume;
import berth.core.view.StorageCapacity;
import berth.core.view.VolumeStats;
import berth.core.volume.Inspection;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Short workflows that put one question to a driver, since only workers can reach its sockets. */
public final class Inquiries {
    private Inquiries() {}

    public record Subject(ClusterId cluster, PluginName plugin, Duration rpcTimeout) {}

    public record CapacityQuestion(Subject subject, Map<String, String> parameters, Segments topology) {}

    /** At most {@code limit} volumes, in the order of their IDs, from the one after {@code after}. */
    public record ForeignQuestion(
            Subject subject, int limit, @Nullable String after) {}

    @WorkflowInterface
    public interface Stats {
        @WorkflowMethod(name = "VolumeStats")
        List<VolumeStats> ask(Subject subject, List<Inspection> targets);
    }

    @WorkflowInterface
    public interface Room {
        @WorkflowMethod(name = "StorageCapacity")
        StorageCapacity ask(CapacityQuestion question);
    }

    @WorkflowInterface
    public interface Foreign {
        @WorkflowMethod(name = "ForeignVolumes")
        List<ForeignVolume> ask(ForeignQuestion question);
    }
}
