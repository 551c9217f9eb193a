package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.DefinitionBuilder;
import berth.files.definition.Namespaces;
import berth.files.definition.Namespaces.Subject;
import berth.files.definition.ReadOptions;
import berth.files.definition.VolumeDefinition;
import berth.files.kubernetes.Manifest.Kind;
import berth.files.syntax.Mapping;
import berth.files.syntax.SourceLine;
import berth.files.syntax.WarningLog;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.Names;
import java.util.List;
import java.util.Optional;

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
    private final StorageClassReader classes;
    private final ReadOptions options;
    private final Namespaces namespaces;
    private final WarningLog warnings;

    ClaimReader(
            ManifestIndex manifests,
            PersistentVolumeReader volumes,
            StorageClassReader classes,
            ReadOptions options,
            Namespaces namespaces,
            WarningLog warnings) {
        this.manifests = manifests;
        this.bindings = new ClaimBindings(manifests);
        this.volumes = volumes;
        this.classes = classes;
        this.options = options;
        this.namespaces = namespaces;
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
                throw claim.place().error(claim + " " + obstacle.get());
            }
            warnings.add(claim.place(), claim + " is left out: it " + obstacle.get());
            return Optional.empty();
        }
        DefinitionBuilder builder = claim.newBuilder();
        builder.namespace(claim.metadata(), false, namespaces, warnings);
        builder.capacity(
                resources.place(),
                Optional.of(bytes.orElseThrow(() -> resources.block("requests").missing("storage"))),
                resources.block("limits").allowOnly("storage").parsed("storage", QuantityParser::parse));
        readClass(claim, storageClass, builder);
        volumes.readAttributesClass(spec, builder);
        readSource(claim, builder);
        return Optional.of(builder.build());
    }

    private void readClass(Manifest claim, Optional<Manifest> storageClass, DefinitionBuilder builder) {
        SourceLine place = claim.spec().placeOf("storageClassName");
        if (options.classes()) {
            storageClass.map(Manifest::name).or(claim::className).ifPresent(name -> {
                if (!Names.isValid(name)) {
                    throw place.error(quote(name) + " cannot name a class. Rename it, or leave out --classes.");
                }
                builder.className(name);
            });
        }
        if (storageClass.isPresent()) {
            classes.apply(storageClass.get(), claim, builder);
            return;
        }
        if (options.plugin() != null) {
            builder.plugin(options.plugin(), claim.spec(), "provisioner");
        }
        if (claim.className().isPresent()) {
            warnings.add(
                    place,
                    options.classes()
                            ? "The class is not in these files, so the cluster must have it."
                            : "The class is not in these files, so no parameters are set.");
        }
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
                || storageClass.filter(StorageClassReader::createsNothing).isPresent()) {
            return Optional.of("asks for an existing PersistentVolume, and none in these files fits. Add one.");
        }
        boolean usesClusterClass = options.classes()
                && claim.className().isPresent()
                && manifests.all(Kind.VOLUME).isEmpty();
        if (storageClass.isEmpty() && options.plugin() == null && !usesClusterClass) {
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
            return manifests.find(Kind.STORAGE_CLASS, claim.className().get());
        }
        List<Manifest> all = manifests.all(Kind.STORAGE_CLASS);
        List<Manifest> defaults = all.stream().filter(ClaimReader::isDefault).toList();
        if (defaults.isEmpty() && all.stream().map(Manifest::name).distinct().count() == 1) {
            warnings.add(claim.spec().place(), claim + " names no class, so it gets the only one, " + all.get(0) + ".");
            return manifests.find(Kind.STORAGE_CLASS, all.get(0).name());
        }
        return defaults.stream()
                .reduce((earlier, later) -> later)
                .flatMap(last -> manifests.find(Kind.STORAGE_CLASS, last.name()));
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
        SourceLine place = source.place();
        if (source.is("kind", Kind.CLAIM.word)) {
            builder.source(place, VolumeBodyBuilder::fromVolume, Optional.of(volumeId(place, name, namespace)));
        } else if (source.is("kind", Kind.SNAPSHOT.word)) {
            Optional<String> handle = snapshotHandle(place, name, namespace);
            builder.source(place, VolumeBodyBuilder::fromExternalSnapshot, handle);
            if (handle.isEmpty()) {
                String own = namespaces.reserve(Subject.SNAPSHOT, place, name, namespace.orElse(Namespaces.DEFAULT));
                builder.source(place, VolumeBodyBuilder::fromSnapshot, Optional.of(own));
                warnings.add(
                        place,
                        "This restores berth's own snapshot " + quote(own) + ". For the one that Kubernetes took, add"
                                + " its VolumeSnapshot and VolumeSnapshotContent.");
            }
        } else {
            throw source.placeOf("kind")
                    .error("berth cannot fill a volume from a " + quote(source.required("kind")) + ". Use a"
                            + " VolumeSnapshot or a PersistentVolumeClaim, or remove " + key + ".");
        }
    }

    /** The ID of the volume that has a claim's data. */
    private String volumeId(SourceLine place, String name, Optional<String> namespace) {
        Optional<Manifest> claim = manifests.find(Kind.CLAIM, place, name, namespace);
        String itsNamespace =
                claim.map(Manifest::namespaceOrDefault).or(() -> namespace).orElse(Namespaces.DEFAULT);
        return claim.flatMap(bindings::volumeOf)
                .map(Manifest::name)
                .orElseGet(() -> namespaces.reserve(Subject.VOLUME, place, name, itsNamespace));
    }

    private Optional<String> snapshotHandle(SourceLine place, String name, Optional<String> namespace) {
        return manifests
                .find(Kind.SNAPSHOT, place, name, namespace)
                .flatMap(snapshot -> snapshot.fields()
                        .block("status")
                        .text("boundVolumeSnapshotContentName")
                        .or(() -> snapshot.spec().block("source").text("volumeSnapshotContentName")))
                .flatMap(content -> manifests.find(Kind.SNAPSHOT_CONTENT, content))
                .flatMap(content -> content.fields()
                        .block("status")
                        .text("snapshotHandle")
                        .or(() -> content.spec().block("source").text("snapshotHandle")));
    }
}
