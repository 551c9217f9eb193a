package berth.files;

import static berth.model.text.InvalidInputException.quote;

import berth.files.Manifest.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PersistentVolume is a volume to register. */
final class PersistentVolumes {
    static final String NO_RECLAIMING =
            "berth deletes no data by policy. `berth volume delete --destroy` does what Delete did.";

    private static final List<String> KEYS = List.of(
            "csi",
            "capacity",
            "accessModes",
            "volumeMode",
            "mountOptions",
            "nodeAffinity",
            "claimRef",
            "storageClassName",
            "persistentVolumeReclaimPolicy",
            "volumeAttributesClassName");
    private static final List<String> OTHER_SOURCES = List.of(
            "awsElasticBlockStore",
            "azureDisk",
            "azureFile",
            "cephfs",
            "cinder",
            "fc",
            "flexVolume",
            "flocker",
            "gcePersistentDisk",
            "glusterfs",
            "hostPath",
            "iscsi",
            "local",
            "nfs",
            "photonPersistentDisk",
            "portworxVolume",
            "quobyte",
            "rbd",
            "scaleIO",
            "storageos",
            "vsphereVolume");
    private static final List<String> SECRETS_BY_PRECEDENCE = List.of(
            "nodeStageSecretRef",
            "nodePublishSecretRef",
            "controllerPublishSecretRef",
            "controllerExpandSecretRef",
            "nodeExpandSecretRef");

    private final Manifests manifests;
    private final @Nullable String plugin;
    private final Warnings warnings;

    PersistentVolumes(Manifests manifests, @Nullable String plugin, Warnings warnings) {
        this.manifests = manifests;
        this.plugin = plugin;
        this.warnings = warnings;
    }

    /** Empty, with a warning, if no CSI driver serves it. */
    Optional<Volume> read(Manifest volume) {
        Fields spec = volume.spec().allowOnly(KEYS, OTHER_SOURCES);
        if (!spec.has("csi")) {
            String source = OTHER_SOURCES.stream().filter(spec::has).findFirst().orElseThrow(() -> spec.missing("csi"));
            warnings.add(
                    spec.placeOf(source),
                    volume + " is left out: it uses " + source + ", not CSI. Give it a csi section with a driver and"
                            + " a volumeHandle.");
            return Optional.empty();
        }
        Fields csi = spec.block("csi")
                .allowOnly(
                        Stream.concat(
                                        Stream.of("driver", "volumeHandle", "fsType", "readOnly", "volumeAttributes"),
                                        SECRETS_BY_PRECEDENCE.stream())
                                .toList(),
                        List.of());
        Draft draft = volume.draft();
        draft.plugin(plugin, csi, "driver");
        draft.text("externalId", Optional.of(csi.required("volumeHandle")));
        draft.capacity(spec.placeOf("capacity"), volume.bytes(), Optional.empty());
        draft.text("fsType", csi.text("fsType"));
        draft.mountFlags(spec.texts("mountOptions"));
        draft.map("context", csi.map("volumeAttributes"));
        draft.topology("required", Topologies.ofNodeAffinity(spec.block("nodeAffinity"), warnings));
        readAttributesClass(spec, draft);
        readSecrets(csi, draft);
        if (csi.text("readOnly")
                .filter(value -> value.matches("(?i)true|yes|on"))
                .isPresent()) {
            warnings.add(csi.placeOf("readOnly"), "readOnly belongs to an attachment: attach with --read-only.");
        }
        if (spec.has("persistentVolumeReclaimPolicy") && !spec.is("persistentVolumeReclaimPolicy", "Retain")) {
            warnings.add(spec.placeOf("persistentVolumeReclaimPolicy"), NO_RECLAIMING);
        }
        return Optional.of(draft.finish());
    }

    /** For a volume's spec or a claim's. */
    void readAttributesClass(Fields spec, Draft draft) {
        spec.text("volumeAttributesClassName")
                .ifPresent(name -> manifests
                        .find(Kind.ATTRIBUTES_CLASS, name, Optional.empty())
                        .ifPresentOrElse(
                                found -> draft.map(
                                        "mutableParameters", found.fields().map("parameters")),
                                () -> warnings.add(
                                        spec.placeOf("volumeAttributesClassName"),
                                        "VolumeAttributesClass " + quote(name)
                                                + " is not in these files, so its parameters" + " are left out.")));
    }

    private void readSecrets(Fields csi, Draft draft) {
        SecretReferences secrets = new SecretReferences(manifests, warnings);
        for (String key : SECRETS_BY_PRECEDENCE) {
            Fields reference = csi.block(key).allowOnly("name", "namespace");
            if (csi.has(key)) {
                secrets.add(reference.place(), reference.required("name"), reference.text("namespace"));
            }
        }
        secrets.writeTo(draft);
    }
}
