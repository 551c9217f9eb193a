package berth.testkit.driver;

import berth.csi.v1.Topology;
import berth.csi.v1.Volume;
import berth.csi.v1.VolumeContentSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A volume as the storage holds it. Guarded by the storage's lock. */
final class Disk {
    final String id;
    final String name;
    final String label;
    final Path folder;
    final Map<String, String> settings = new TreeMap<>();
    private final Map<String, DiskOnHost> byHost = new TreeMap<>();

    List<Topology> reach = List.of();
    VolumeContentSource source = VolumeContentSource.getDefaultInstance();
    long bytes;
    boolean seeded;
    boolean deleted;
    String abnormalMessage = "";

    Disk(String id, String name, String label, Path folder, long bytes) {
        this.id = id;
        this.name = name;
        this.label = label;
        this.folder = folder;
        this.bytes = bytes;
    }

    /** Empty for a seeded disk, so that it can be registered by its ID alone. */
    Map<String, String> context() {
        return seeded ? Map.of() : Map.of("pool", "pool-of-" + id);
    }

    Map<String, String> publishContext(String host) {
        return Map.of("device", "/dev/strict/" + id + "-on-" + host);
    }

    DiskOnHost on(String host) {
        return byHost.computeIfAbsent(host, DiskOnHost::new);
    }

    List<DiskOnHost> everywhere() {
        return List.copyOf(byHost.values());
    }

    List<DiskOnHost> elsewhere(String host) {
        return byHost.values().stream().filter(p -> !p.host.equals(host)).toList();
    }

    Volume describe() {
        Volume.Builder volume = Volume.newBuilder()
                .setVolumeId(id)
                .setCapacityBytes(bytes)
                .putAllVolumeContext(context())
                .addAllAccessibleTopology(reach);
        if (source.hasVolume() || source.hasSnapshot()) {
            volume.setContentSource(source);
        }
        return volume.build();
    }
}
