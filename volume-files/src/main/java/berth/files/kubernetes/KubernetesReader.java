package berth.files.kubernetes;

import berth.files.definition.VolumeDefinition;
import berth.files.syntax.WarningLog;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the PersistentVolumes and claims of all files, in the order in which they were written. */
public final class KubernetesReader {
    private KubernetesReader() {}

    public static List<VolumeDefinition> read(ManifestIndex manifests, @Nullable String plugin, WarningLog warnings) {
        List<VolumeDefinition> found = new ArrayList<>();
        PersistentVolumeReader volumes = new PersistentVolumeReader(manifests, plugin, warnings);
        ClaimReader claims = new ClaimReader(manifests, volumes, plugin, warnings);
        for (Manifest manifest : manifests.inOrder()) {
            if (manifest.kind() == Manifest.Kind.VOLUME) {
                volumes.read(manifest).ifPresent(found::add);
            } else if (manifest.kind() == Manifest.Kind.CLAIM) {
                claims.read(manifest).ifPresent(found::add);
            }
        }
        return found;
    }
}
