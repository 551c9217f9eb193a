package berth.workflows;

import berth.model.csi.AccessMode;
import berth.model.csi.AccessType;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.id.ClusterId;
import berth.model.id.CsiNodeId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.model.spec.MountOptions;
import berth.model.spec.VolumeSpec;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.message.FoundClaims;
import berth.workflows.message.Stamp;
import berth.workflows.step.Reply;
import berth.workflows.step.StepKind;
import berth.workflows.volume.request.DefineRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Values that tests of the rules share. */
public final class VolumeSamples {
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    public static final ClusterId CLUSTER = new ClusterId("test");
    public static final PluginName PLUGIN = new PluginName("disk");
    public static final VolumeId DB = new VolumeId("db");
    public static final ExternalVolumeId EXTERNAL = new ExternalVolumeId("vol-1");
    public static final Duration RPC_TIMEOUT = Duration.ofSeconds(20);

    private VolumeSamples() {}

    public static Fingerprint driver(Feature... features) {
        return new Fingerprint(
                "disk.example",
                "1",
                Set.of(),
                Arrays.stream(features).map(Feature::name).collect(Collectors.toSet()));
    }

    /** With no features, a driver that has no controller. */
    public static ClusterContext context(Feature... controller) {
        ControllerInfo info = controller.length == 0
                ? new ControllerInfo(1, 1, ControllerInfo.Mode.ABSENT, null, true, null)
                : new ControllerInfo(1, 1, ControllerInfo.Mode.SERVED, driver(controller), true, null);
        return new ClusterContext(new ClusterSettings(RPC_TIMEOUT, START, false), info);
    }

    public static NodePlugin nodePlugin(String csiNodeId, long maxVolumes, Feature... features) {
        return new NodePlugin(
                new PluginHealth(true, null, driver(features), 1),
                false,
                new NodePlugin.Identity(new CsiNodeId(csiNodeId), maxVolumes, new Segments(Map.of())));
    }

    public static VolumeSpec spec(ExternalVolumeId externalId, String name, AccessMode... modes) {
        List<Capability> capabilities = Arrays.stream(modes)
                .map(mode -> new Capability(mode, AccessType.MOUNT))
                .toList();
        return new VolumeSpec(
                PLUGIN,
                externalId,
                name,
                Map.of(),
                Map.of(),
                Map.of(),
                capabilities,
                MountOptions.NONE,
                new Capacity(1 << 20, 0),
                null,
                TopologyRequest.NONE,
                Credentials.NONE,
                Map.of(),
                null,
                null,
                null,
                null);
    }

    public static DefineRequest definition(VolumeSpec spec, ClusterContext context, Instant now) {
        return new DefineRequest(
                CLUSTER, DB, "record-1", spec, false, false, null, null, context, new Stamp("test", now), null);
    }

    public static Reply replyTo(StepKind kind) {
        return switch (kind) {
            case RESERVE_ID, VALIDATE -> Reply.Verdict.YES;
            case CONTROLLER_PUBLISH -> new Reply.Published(Map.of());
            case STAGE_AND_PUBLISH, PUBLISH -> new Reply.Mounted("/target", null, null);
            case FENCE_COMMAND -> new Reply.Fenced(false);
            case CHECK_FREEZE -> new Reply.Frozen(false);
            case FIND_CLAIMS -> new FoundClaims(List.of());
            default -> new Reply.Done();
        };
    }
}
