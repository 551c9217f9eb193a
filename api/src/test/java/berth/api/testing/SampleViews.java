package berth.api.testing;

import berth.api.service.lookup.TraceLinks;
import berth.api.service.schedule.ScheduleView;
import berth.model.csi.CallError;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.Code;
import berth.model.csi.TopologyRequest;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.ScheduleName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.model.secret.MountFlag;
import berth.model.secret.Sealed;
import berth.model.spec.AttachmentSpec;
import berth.model.spec.MountOptions;
import berth.model.spec.ScheduleSpec;
import berth.model.spec.Source;
import berth.model.spec.VolumeSpec;
import berth.workflows.entity.Phase;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.node.rules.NodeView;
import berth.workflows.plugin.rules.PluginView;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.AttachmentView.State;
import berth.workflows.volume.view.VolumeView;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A cluster on a bad day, as the services would report it. */
public final class SampleViews {
    public static final Instant NOW = Instant.now();
    public static final PluginName EBS = new PluginName("ebs");
    public static final String DRIVER_MESSAGE = "umount: target is busy <img src=x onerror=\"document.title='run'\">";

    public static final List<AttachmentView> ATTACHMENTS = List.of(
            attachment("assets", "web", "n1", State.ATTACHED, 9000, Progress.NONE),
            attachment(
                    "assets",
                    "standby",
                    "n2",
                    State.ATTACHING,
                    8000,
                    Progress.blocked(new Blocker(WaitingFor.VOLUME, "Volume assets is held by web on node n1."))),
            attachment(
                    "orders-db",
                    "pg",
                    "n2",
                    State.DETACHING,
                    600,
                    new Progress(
                            "NodeUnstageVolume",
                            14,
                            WaitingFor.RETRY,
                            "Plugin ebs on node n2 keeps failing NodeUnstageVolume.",
                            new CallError("NodeUnstageVolume", Code.INTERNAL, DRIVER_MESSAGE, NOW),
                            NOW.plusSeconds(1800))),
            attachment(
                    "logs[0]",
                    "shipper",
                    "n1",
                    State.FAILED,
                    7200,
                    new Progress(
                            null,
                            0,
                            null,
                            "The driver refused it, and it was undone.",
                            new CallError("ControllerPublishVolume", Code.NOT_FOUND, "no disk vol-logs[0]", NOW),
                            null)));

    public static final List<NodeView> NODES = List.of(
            node("n1", NodeView.State.READY, new PluginHealth(true, null, null, 1)),
            node("n2", NodeView.State.UNREACHABLE, new PluginHealth(false, DRIVER_MESSAGE, null, 1)));

    public static final List<PluginView> PLUGINS = List.of(
            new PluginView(
                    EBS, "ebs.csi.example", "1.4.0", new PluginView.Controller(true, Set.of(), null), 1, 2, null),
            new PluginView(new PluginName("nfs"), "nfs.csi.example", "4.1.0", null, 2, 2, null));

    public static final ScheduleView LATE_SCHEDULE = new ScheduleView(
            new ScheduleName("hourly"),
            new ScheduleSpec(Map.of("tier", "db"), Duration.ofHours(1), null, null, 24, Map.of()),
            Map.of(new VolumeId("orders-db"), NOW.minusSeconds(9000)),
            NOW.minusSeconds(1800),
            NOW.plusSeconds(1800),
            null,
            null,
            new ScheduleView.Late("Volume orders-db has had no ready snapshot since 09:00.", NOW.minusSeconds(9000)));

    /** To a web UI on another host, under a path. */
    public static final TraceLinks TRACES =
            new TraceLinks(URI.create("https://ops.example/temporal/"), "prod", () -> Duration.ofDays(3));

    public static final TraceLinks.OfCluster LINKS = TRACES.of(new ClusterId("default"));

    private SampleViews() {}

    public static VolumeView volume(String id) {
        VolumeSpec spec = new VolumeSpec(
                EBS,
                null,
                null,
                Map.of(),
                Map.of("type", "gp3"),
                Map.of(),
                List.of(),
                new MountOptions("ext4", List.of(new MountFlag("password=***", new Sealed("v1:sealed"))), ""),
                new Capacity(10L << 30, 0),
                new Source(new SnapshotName("nightly"), null, new ExternalSnapshotId("snap-1"), null),
                TopologyRequest.NONE,
                new Credentials(null, Map.of("userKey", new Sealed("v1:sealed"))),
                id.endsWith("-db") ? Map.of("tier", "db") : Map.of(),
                null,
                null,
                null,
                null);
        return new VolumeView(
                new VolumeId(id),
                "uid-" + id,
                false,
                spec,
                new ExternalVolumeId("vol-" + id),
                id + "-1",
                Map.of(),
                Phase.READY,
                10L << 30,
                List.of(),
                ATTACHMENTS.stream()
                        .filter(each -> each.volume().value().equals(id))
                        .toList(),
                true,
                Progress.NONE,
                List.of(),
                null,
                null);
    }

    private static AttachmentView attachment(
            String volume, String name, String node, State state, int ageSeconds, Progress progress) {
        boolean queue = progress.waitingFor() == WaitingFor.VOLUME;
        AttachmentSpec spec = new AttachmentSpec(new NodeId(node), false, null, queue, null, Capability.DEFAULT);
        return new AttachmentView(
                new VolumeId(volume),
                new AttachmentName(name),
                "uid-" + name,
                spec,
                state,
                NOW.minusSeconds(ageSeconds),
                null,
                null,
                null,
                state == State.FAILED,
                progress,
                List.of(),
                null);
    }

    private static NodeView node(String name, NodeView.State state, PluginHealth health) {
        return new NodeView(
                new NodeId(name),
                state,
                Map.of(EBS, new NodePlugin(health, false, null)),
                List.of(new VolumeId("assets")),
                true,
                Progress.NONE,
                List.of());
    }
}
