package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.DefinitionBuilder;
import berth.files.definition.VolumeDefinition;
import berth.files.kubernetes.Manifest.Kind;
import berth.files.syntax.Mapping;
import berth.files.syntax.WarningLog;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.Names;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a PersistentVolumeClaim that no PersistentVolume serves as a volume to create, from its StorageClass. */
final class ClaimReader {
    private static final List<String> KEYS = List.of(
            "accessModes",
            "resources",
            "storageClassName",
            "volumeMode",
            "volumeName",
            "selector",
            "dataSource",
            "dataSourceRef",
            "volumeAttributesClassName");

    private final ManifestIndex manifests;
    private final ClaimBindings bindings;
    private final PersistentVolumeReader volumes;
    private final @Nullable String plugin;
    private final WarningLog warnings;

    ClaimReader(ManifestIndex manifests, PersistentVolumeReader volumes, @Nullable String plugin, WarningLog warnings) {
        this.manifests = manifests;
        this.bindings = new ClaimBindings(manifests);
        this.volumes = volumes;
        this.plugin = plugin;
        this.warnings = warnings;
    }

    /** Empty if the claim is for a volume that exists. */
    Optional<VolumeDefinition> read(Manifest claim) {
        Mapping spec = claim.spec().allowOnly(KEYS, List.of());
        Mapping resources = spec.block("resources").allowOnly("requests", "limits");
        Optional<Long> bytes = claim.bytes();
        if (bindings.volumeOf(claim).isPresent()) {
            return Optional.empty();
        }
        Optional<Manifest> storageClass = classOf(claim);
        Optional<String> obstacle = obstacleToCreating(claim, storageClass);
        if (obstacle.isPresent()) {
            // Beside PersistentVolumes, such a claim is most likely meant for one of them.
            if (manifests.all(Kind.VOLUME).isEmpty()) {
                throw claim.metadata().placeOf("name").error(claim + " " + obstacle.get());
            }
            warnings.add(claim.metadata().placeOf("name"), claim + " is left out: it " + obstacle.get());
            return Optional.empty();
        }
        DefinitionBuilder builder = claim.newBuilder();
        builder.plugin(plugin, storageClass.map(Manifest::fields).orElse(spec), "provisioner");
        builder.capacity(
                resources.place(),
                Optional.of(bytes.orElseThrow(() -> resources.block("requests").missing("storage"))),
                resources.block("limits").allowOnly("storage").parsed("storage", QuantityParser::parse));
        if (storageClass.isPresent()) {
            new StorageClassReader(manifests, warnings).apply(storageClass.get(), claim, builder);
        } else if (claim.className().isPresent()) {
            warnings.add(
                    spec.placeOf("storageClassName"), "The class is not in these files, so no parameters are set.");
        }
        volumes.readAttributesClass(spec, builder);
        readSource(claim, builder);
        if (claim.namespace().filter(name -> !name.equals("default")).isPresent()) {
            warnings.add(claim.metadata().placeOf("namespace"), DefinitionBuilder.NO_NAMESPACES);
        }
        return Optional.of(builder.build());
    }

    private Optional<String> obstacleToCreating(Manifest claim, Optional<Manifest> storageClass) {
        Optional<String> bound = claim.spec().text("volumeName");
        if (bound.isPresent()) {
            return Optional.of("is bound to PersistentVolume " + quote(bound.get()) + ", which has its data. Add the"
                    + " output of `kubectl get pv NAME -o yaml`.");
        }
        if (claim.className().equals(Optional.of(""))
                || claim.spec().block("selector").has("matchLabels")
                || claim.spec().block("selector").has("matchExpressions")
                || storageClass
                        .filter(found -> found.fields().is("provisioner", "kubernetes.io/no-provisioner"))
                        .isPresent()) {
            return Optional.of("asks for an existing PersistentVolume, and none in these files fits. Add one.");
        }
        if (storageClass.isEmpty() && plugin == null) {
            return Optional.of("needs "
                    + claim.className()
                            .map(name -> "StorageClass " + quote(name))
                            .orElse("the default StorageClass")
                    + ", which is not in these files. Add it, or name the CSI plugin with --plugin.");
        }
        return Optional.empty();
    }

    private Optional<Manifest> classOf(Manifest claim) {
        if (claim.className().isPresent()) {
            return manifests.find(Kind.STORAGE_CLASS, claim.className().get(), Optional.empty());
        }
        List<Manifest> classes = manifests.all(Kind.STORAGE_CLASS);
        List<Manifest> defaults =
                classes.stream().filter(ClaimReader::isDefault).toList();
        if (defaults.isEmpty() && classes.size() == 1) {
            warnings.add(
                    claim.spec().place(), claim + " names no class, so it gets the only one, " + classes.get(0) + ".");
            return Optional.of(classes.get(0));
        }
        return defaults.stream().reduce((earlier, later) -> later);
    }

    private static boolean isDefault(Manifest storageClass) {
        return storageClass
                .annotation("storageclass.kubernetes.io/is-default-class")
                .or(() -> storageClass.annotation("storageclass.beta.kubernetes.io/is-default-class"))
                .filter("true"::equalsIgnoreCase)
                .isPresent();
    }

    private void readSource(Manifest claim, DefinitionBuilder builder) {
        String key = claim.spec().has("dataSourceRef") ? "dataSourceRef" : "dataSource";
        Mapping source = claim.spec().block(key).allowOnly("apiGroup", "kind", "name", "namespace");
        if (!source.has("kind") && !source.has("name")) {
            return;
        }
        String name = source.parsed("name", Names::require).orElseThrow(() -> source.missing("name"));
        Optional<String> namespace = source.text("namespace").or(claim::namespace);
        if (source.is("kind", Kind.CLAIM.word)) {
            Optional<Manifest> volume =
                    manifests.find(Kind.CLAIM, name, namespace).flatMap(bindings::volumeOf);
            builder.source(
                    source.place(),
                    VolumeBodyBuilder::fromVolume,
                    volume.map(Manifest::name).or(() -> Optional.of(name)));
        } else if (source.is("kind", Kind.SNAPSHOT.word)) {
            Optional<String> handle = snapshotHandle(name, namespace);
            builder.source(
                    source.place(),
                    handle.isPresent() ? VolumeBodyBuilder::fromExternalSnapshot : VolumeBodyBuilder::fromSnapshot,
                    handle.or(() -> Optional.of(name)));
            if (handle.isEmpty()) {
                warnings.add(
                        source.place(),
                        "This restores berth's own snapshot " + quote(name) + ". For the one that Kubernetes took, add"
                                + " its VolumeSnapshot and VolumeSnapshotContent.");
            }
        } else {
            throw source.placeOf("kind")
                    .error("berth cannot fill a volume from a " + quote(source.required("kind")) + ". Use a"
                            + " VolumeSnapshot or a PersistentVolumeClaim, or remove " + key + ".");
        }
    }

    private Optional<String> snapshotHandle(String name, Optional<String> namespace) {
        return manifests
                .find(Kind.SNAPSHOT, name, namespace)
                .flatMap(snapshot -> snapshot.fields()
                        .block("status")
                        .text("boundVolumeSnapshotContentName")
                        .or(() -> snapshot.spec().block("source").text("volumeSnapshotContentName")))
                .flatMap(content -> manifests.find(Kind.SNAPSHOT_CONTENT, content, Optional.empty()))
                .flatMap(content -> content.fields()
                        .block("status")
                        .text("snapshotHandle")
                        .or(() -> content.spec().block("source").text("snapshotHandle")));
    }
}
