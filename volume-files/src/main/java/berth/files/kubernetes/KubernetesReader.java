package berth.files.kubernetes;

import berth.files.definition.ClassDefinition;
import berth.files.definition.Namespaces;
import berth.files.definition.ReadOptions;
import berth.files.definition.VolumeDefinition;
import berth.files.syntax.WarningLog;
import java.util.ArrayList;
import java.util.List;

/** Reads the PersistentVolumes, claims and StorageClasses of all files, in the order in which they were written. */
public final class KubernetesReader {
    private final ManifestIndex manifests;
    private final StorageClassReader classes;
    private final PersistentVolumeReader volumes;
    private final ClaimReader claims;

    public KubernetesReader(ManifestIndex manifests, ReadOptions options, Namespaces namespaces, WarningLog warnings) {
        this.manifests = manifests;
        this.classes = new StorageClassReader(manifests, options.plugin(), namespaces, warnings);
        this.volumes = new PersistentVolumeReader(manifests, options.plugin(), namespaces, warnings);
        this.claims = new ClaimReader(manifests, volumes, classes, options, namespaces, warnings);
    }

    public List<ClassDefinition> classes() {
        return manifests.storageClasses().stream()
                .flatMap(storageClass -> classes.read(storageClass).stream())
                .toList();
    }

    public List<VolumeDefinition> volumes() {
        List<VolumeDefinition> found = new ArrayList<>();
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
