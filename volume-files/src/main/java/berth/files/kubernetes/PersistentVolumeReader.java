package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.DefinitionBuilder;
import berth.files.definition.Namespaces;
import berth.files.definition.VolumeDefinition;
import berth.files.kubernetes.Manifest.Kind;
import berth.files.syntax.Mapping;
import berth.files.syntax.WarningLog;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a PersistentVolume as a volume to register. */
final class PersistentVolumeReader {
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
    private static final String DELETION_SECRET = "volume.kubernetes.io/provisioner-deletion-secret-";

    private final ManifestIndex manifests;
    private final @Nullable String plugin;
    private final Namespaces namespaces;
    private final WarningLog warnings;

    PersistentVolumeReader(
            ManifestIndex manifests, @Nullable String plugin, Namespaces namespaces, WarningLog warnings) {
        this.manifests = manifests;
        this.plugin = plugin;
        this.namespaces = namespaces;
        this.warnings = warnings;
    }

    /** Empty, with a warning, if no CSI driver serves it. */
    Optional<VolumeDefinition> read(Manifest volume) {
        Mapping spec = volume.spec().allowOnly(KEYS, OTHER_SOURCES);
        if (!spec.has("csi")) {
            String source = OTHER_SOURCES.stream().filter(spec::has).findFirst().orElseThrow(() -> spec.missing("csi"));
            warnings.add(
                    spec.placeOf(source),
                    volume + " is left out: it uses " + source + ", not CSI. Give it a csi section with a driver and"
                            + " a volumeHandle.");
            return Optional.empty();
        }
        Mapping csi = spec.block("csi")
                .allowOnly(
                        Stream.concat(
                                        Stream.of("driver", "volumeHandle", "fsType", "readOnly", "volumeAttributes"),
                                        SECRETS_BY_PRECEDENCE.stream())
                                .toList(),
                        List.of());
        DefinitionBuilder builder = volume.newBuilder();
        builder.plugin(plugin, csi, "driver");
        builder.body().externalId(csi.required("volumeHandle"));
        builder.capacity(spec.placeOf("capacity"), volume.bytes(), Optional.empty());
        builder.body().fsType(csi.text("fsType").orElse(null));
        builder.body().mountFlags(spec.texts("mountOptions"));
        builder.body().context(csi.map("volumeAttributes"));
        builder.requiredTopology(TopologySelectors.ofNodeAffinity(spec.block("nodeAffinity"), warnings));
        readAttributesClass(spec, builder);
        readSecrets(volume, csi, builder);
        if (csi.text("readOnly")
                .filter(value -> value.matches("(?i)true|yes|on"))
                .isPresent()) {
            warnings.add(csi.placeOf("readOnly"), "readOnly belongs to an attachment: attach with --read-only.");
        }
        if (spec.has("persistentVolumeReclaimPolicy") && !spec.is("persistentVolumeReclaimPolicy", "Retain")) {
            warnings.add(spec.placeOf("persistentVolumeReclaimPolicy"), NO_RECLAIMING);
        }
        return Optional.of(builder.build());
    }

    /** For a volume's spec or a claim's. */
    void readAttributesClass(Mapping spec, DefinitionBuilder builder) {
        spec.text("volumeAttributesClassName")
                .ifPresent(name -> manifests
                        .find(Kind.ATTRIBUTES_CLASS, name)
                        .ifPresentOrElse(
                                found -> builder.body()
                                        .mutableParameters(found.fields().map("parameters")),
                                () -> warnings.add(
                                        spec.placeOf("volumeAttributesClassName"),
                                        "VolumeAttributesClass " + quote(name)
                                                + " is not in these files, so its parameters" + " are left out.")));
    }

    private void readSecrets(Manifest volume, Mapping csi, DefinitionBuilder builder) {
        SecretMerger secrets = new SecretMerger(manifests, namespaces, warnings);
        for (String key : SECRETS_BY_PRECEDENCE) {
            Mapping reference = csi.block(key).allowOnly("name", "namespace");
            if (csi.has(key)) {
                secrets.add(new SecretReference(
                        reference.place(),
                        key.replace("SecretRef", ""),
                        reference.required("name"),
                        reference.text("namespace")));
            }
        }
        if (secrets.isByOperation()) {
            volume.annotation(DELETION_SECRET + "name")
                    .ifPresent(name -> secrets.add(new SecretReference(
                            volume.metadata().placeOf("annotations"),
                            SecretReference.PROVISIONER,
                            name,
                            volume.annotation(DELETION_SECRET + "namespace"))));
        }
        secrets.writeTo(builder, csi.text("driver"));
    }
}
