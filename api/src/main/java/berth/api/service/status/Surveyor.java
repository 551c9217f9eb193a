package berth.api.service.status;

import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.report.TimelineEntry;
import berth.model.report.UsageReading;
import berth.model.rest.volume.VolumeOverviewJson;
import berth.workflows.entity.Phase;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.view.VolumeView;
import java.util.List;
import java.util.Map;

/** The reads behind a cluster's status. Each may be slow, and is shared by {@link ClusterStatus}. */
public interface Surveyor {
    /** What a search goes by. */
    record Indexed(VolumeId id, PluginName plugin, Phase state, long capacityBytes, Map<String, String> labels) {
        public static Indexed of(VolumeView volume) {
            return new Indexed(
                    volume.id(),
                    volume.spec().plugin(),
                    volume.state(),
                    volume.capacityBytes(),
                    volume.spec().labels());
        }
    }

    record Detail(VolumeView volume, List<VolumeOverviewJson.Sequence> nodes, List<TimelineEntry> timeline) {}

    Survey survey(ClusterId cluster);

    Map<VolumeId, UsageReading> usage(ClusterId cluster);

    List<Indexed> volumes(ClusterId cluster);

    List<SnapshotView> snapshots(ClusterId cluster);

    Detail volume(ClusterId cluster, VolumeId id);
}
