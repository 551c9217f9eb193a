package berth.api.pages;

import berth.api.mapping.RecoveryAnswers;
import berth.api.resources.PageParams;
import berth.api.service.status.Survey;
import berth.api.service.status.Surveyor;
import berth.api.testing.SampleViews;
import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.report.TimelineEntry;
import berth.model.report.UsageReading;
import berth.model.report.VolumeStats;
import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.common.ListJson;
import berth.model.rest.volume.VolumeOverviewJson;
import berth.model.spec.PluginSettings;
import berth.workflows.entity.Phase;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.view.VolumeView;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What Temporal would say of two clusters: "default" is in trouble, and "staging" is well. */
final class SampleClusters implements Surveyor {
    private static final Instant NOW = SampleViews.NOW;
    private static final VolumeId ASSETS = new VolumeId("assets");
    private static final Progress FAILING = new Progress(
            "DeleteVolume",
            9,
            WaitingFor.RETRY,
            "The controller of plugin ebs answered with INTERNAL: the array is busy.",
            new CallError("DeleteVolume", Code.INTERNAL, "the array is busy", NOW),
            null);

    volatile boolean nodeLost = true;
    volatile boolean temporalAway;

    @Override
    public Survey survey(ClusterId cluster) {

        if (temporalAway) {
            throw ProblemCode.UNAVAILABLE.refusal("Temporal does not answer.");
        }
        List<Survey.Configured> plugins = SampleViews.PLUGINS.stream()
                .map(each -> new Survey.Configured(each, PluginSettings.DEFAULTS))
                .toList();
        if (cluster.value().equals("staging")) {
            return new Survey(
                    cluster,
                    Instant.now(),
                    2,
                    null,
                    true,
                    SampleViews.NODES.subList(0, 1),
                    plugins.subList(1, 2),
                    List.of(),
                    List.of(),
                    List.of(),
                    Map.of());
        }
        List<Survey.Busy> volumes = List.of(
                busy(SampleViews.volume("assets"), null),
                busy(SampleViews.volume("orders-db"), null),
                busy(SampleViews.volume("logs[0]"), null),
                busy(deleting("scratch-250"), null),
                busy(SampleViews.volume("scratch-251"), NOW.minusSeconds(300)));
        return new Survey(
                cluster,
                Instant.now(),
                303,
                null,
                true,
                SampleViews.NODES.subList(0, nodeLost ? 2 : 1),
                plugins,
                List.of(SampleViews.LATE_SCHEDULE),
                volumes,
                List.of(new Survey.Unready(snapshots(cluster).get(0), null)),
                usage(cluster));
    }

    @Override
    public Map<VolumeId, UsageReading> usage(ClusterId cluster) {
        return Map.of(
                ASSETS,
                new UsageReading(
                        ASSETS,
                        new NodeId("n1"),
                        NOW,
                        new VolumeStats.Usage(10_000L << 20, 9400L << 20, 600L << 20),
                        null));
    }

    @Override
    public List<Indexed> volumes(ClusterId cluster) {
        return Stream.concat(
                        Stream.of("assets", "logs[0]", "orders-db"),
                        IntStream.range(0, 300).mapToObj(n -> "scratch-" + n))
                .map(SampleViews::volume)
                .map(Indexed::of)
                .toList();
    }

    @Override
    public List<SnapshotView> snapshots(ClusterId cluster) {
        return List.of(
                snapshot("hourly-orders-db-1100", Phase.CREATING, FAILING, 1800),
                snapshot("hourly-orders-db-0900", Phase.READY, Progress.NONE, 9000));
    }

    @Override
    public Detail volume(ClusterId cluster, VolumeId id) {

        if (id.value().equals("gone")) {
            throw ProblemCode.UNKNOWN_VOLUME.refusal("Cluster %s has no volume %s.", cluster, id);
        }
        boolean stuck = id.value().equals("orders-db");
        NodeId node = new NodeId(stuck ? "n2" : "n1");
        Instant attach = NOW.minusSeconds(9000);
        Instant detach = NOW.minusSeconds(600);
        CallError busy = new CallError("NodeUnstageVolume", Code.INTERNAL, SampleViews.DRIVER_MESSAGE, NOW);
        List<TimelineEntry> timeline = List.of(
                new TimelineEntry(attach, "Asked to attach pg", node, null, null, "deploy"),
                new TimelineEntry(attach.plusMillis(12), "ControllerPublishVolume", node, 2400L, null, null),
                new TimelineEntry(attach.plusMillis(2420), "NodeStageVolume+NodePublishVolume", node, 610L, null, null),
                new TimelineEntry(detach, "Asked to detach pg", node, null, null, "deploy"),
                new TimelineEntry(detach.plusMillis(9), "NodeUnstageVolume", node, 61_000L, busy, null),
                new TimelineEntry(detach.plusSeconds(480), "NodeUnstageVolume", node, 60_000L, busy, null));
        List<VolumeOverviewJson.Stage> stages = List.of(
                new VolumeOverviewJson.Stage("created", "yes", false),
                new VolumeOverviewJson.Stage("controller-published", "yes", false),
                new VolumeOverviewJson.Stage("staged", stuck ? "maybe" : "yes", stuck),
                new VolumeOverviewJson.Stage("published", stuck ? "no" : "yes", false));
        return new Detail(
                SampleViews.volume(id.value()),
                List.of(new VolumeOverviewJson.Sequence(node.value(), stages)),
                timeline.subList(0, stuck ? 6 : 3));
    }

    private static Survey.Busy busy(VolumeView volume, Instant terminatedAt) {
        return new Survey.Busy(volume, terminatedAt, volume.settled() ? null : NOW.minusSeconds(4000), null, null);
    }

    private static VolumeView deleting(String id) {
        VolumeView ready = SampleViews.volume(id);
        return new VolumeView(
                ready.id(),
                ready.uid(),
                false,
                ready.spec(),
                ready.externalId(),
                ready.name(),
                Map.of(),
                Phase.DELETING,
                ready.capacityBytes(),
                List.of(),
                List.of(),
                false,
                FAILING,
                List.of(),
                null,
                null);
    }

    private static SnapshotView snapshot(String name, Phase state, Progress progress, int ageSeconds) {
        Instant at = NOW.minusSeconds(ageSeconds);
        return new SnapshotView(
                new SnapshotName(name),
                new VolumeId("orders-db"),
                SampleViews.EBS,
                null,
                null,
                state,
                10L << 30,
                at,
                progress,
                SampleViews.LATE_SCHEDULE.name(),
                at,
                null);
    }

    /** The list of clusters. */
    @Path("/v1/clusters")
    @Produces(MediaType.APPLICATION_JSON)
    public static final class Listing {
        @GET
        @RolesAllowed("reader")
        public ListJson<ClusterJson> clusters(@BeanParam PageParams page) {
            return page.slice(
                    () -> List.of("default", "staging"),
                    name -> RecoveryAnswers.listed(new ClusterId(name), Optional.empty()));
        }
    }
}
