package berth.core.volume;

import berth.core.ClusterSettings;
import berth.core.Stamp;
import berth.core.csi.AccessMode;
import berth.core.csi.AccessType;
import berth.core.csi.Capability;
import berth.core.csi.Capacity;
import berth.core.csi.Feature;
import berth.core.csi.Fingerprint;
import berth.core.csi.Segments;
import berth.core.csi.TopologyWish;
import berth.core.id.ClusterId;
import berth.core.id.CsiNodeId;
import berth.core.id.ExternalVolumeId;
import berth.core.id.PluginName;
import berth.core.id.VolumeId;
import berth.core.node.NodePlugin;
import berth.core.plugin.ControllerInfo;
import berth.core.plugin.Health;
import berth.core.plugin.Surroundings;
import berth.core.secret.Credentials;
import berth.core.step.MountOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Values that tests of the model share. */
public final class Samples {
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    public static final ClusterId CLUSTER = new ClusterId("test");
    public static final PluginName PLUGIN = new PluginName("disk");
    public static final VolumeId DB = new VolumeId("db");
    public static final ExternalVolumeId EXTERNAL = new ExternalVolumeId("vol-1");
    public static final Duration RPC_TIMEOUT = Duration.ofSeconds(20);

    private Samples() {}

    public static Fingerprint driver(Feature... features) {
        return new Fingerprint(
                "disk.example",
                "1",
                Set.of(),
                Arrays.stream(features).map(Feature::name).collect(Collectors.toSet()));
    }

    /** With no features, a driver that has no controller. */
    public static Surroundings surroundings(Feature... controller) {
        ControllerInfo info = controller.length == 0
                ? new ControllerInfo(1, 1, ControllerInfo.Mode.ABSENT, null, true)
                : new ControllerInfo(1, 1, ControllerInfo.Mode.SERVED, driver(controller), true);
        return new Surroundings(new ClusterSettings(RPC_TIMEOUT, START), info);
    }

    public static NodePlugin nodePlugin(String csiNodeId, long maxVolumes, Feature... features) {
        return new NodePlugin(
                new Health(true, null, driver(features), 1),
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
                TopologyWish.NONE,
                Credentials.NONE,
                Map.of());
    }

    public static Definition definition(VolumeSpec spec, Surroundings surroundings, Instant now) {
        return new Definition(CLUSTER, DB, "record-1", spec, false, false, surroundings, new Stamp("test", now));
    }
}
