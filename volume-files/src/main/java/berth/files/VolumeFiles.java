package berth.files;

import berth.files.definition.ClassDefinition;
import berth.files.definition.Definitions;
import berth.files.definition.Namespaces;
import berth.files.definition.ReadOptions;
import berth.files.definition.VolumeDefinition;
import berth.files.kubernetes.KubernetesReader;
import berth.files.kubernetes.ManifestIndex;
import berth.files.nomad.NomadExportReader;
import berth.files.nomad.NomadSpecReader;
import berth.files.syntax.DocumentParser;
import berth.files.syntax.Mapping;
import berth.files.syntax.Placeholders;
import berth.files.syntax.SyntaxNode;
import berth.files.syntax.VolumeFileException;
import berth.files.syntax.WarningLog;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Reads berth, Nomad and Kubernetes files into the bodies of PUT requests: {@link #add} each file, then ask for the
 * {@link #definitions}. Both throw {@link VolumeFileException} at the first mistake. Nothing is evaluated, and no other
 * file or host is read.
 */
public final class VolumeFiles {
    private static final int FILES_NAMED = 3;

    private final ReadOptions options;
    private final Consumer<SyntaxNode> templateCheck;
    private final WarningLog warnings;
    private final Namespaces namespaces;
    private final ManifestIndex manifests;
    private final List<VolumeDefinition> direct = new ArrayList<>();
    private final List<String> files = new ArrayList<>();

    /** {@code warnings} is told, with file and line, of each setting that is left out or changes its meaning. */
    public VolumeFiles(ReadOptions options, Consumer<String> warnings) {
        this.options = options;
        this.templateCheck = options.literal() ? document -> {} : Placeholders::refuseIn;
        this.warnings = new WarningLog(warnings);
        this.namespaces = new Namespaces(options.prefixed());
        this.manifests = new ManifestIndex(templateCheck, this.warnings);
    }

    /** {@code file} is the name that messages use. */
    public void add(String file, InputStream content) throws IOException {
        files.add(file);
        DocumentParser.read(file, content, warnings).forEach(this::add);
    }

    /** At least one volume or class, and each once. */
    public Definitions definitions() {
        KubernetesReader kubernetes = new KubernetesReader(manifests, options, namespaces, warnings);
        List<ClassDefinition> classes = options.classes() ? kubernetes.classes() : List.of();
        List<VolumeDefinition> volumes = new ArrayList<>(direct);
        volumes.addAll(kubernetes.volumes());
        if (volumes.isEmpty() && classes.isEmpty()) {
            throw new VolumeFileException(fileNames() + ": No volume is defined here. Give a berth volume, a Nomad"
                    + " volume specification, a CSI PersistentVolume, a claim with its StorageClass, or a StorageClass"
                    + " with --classes.");
        }
        return new Definitions(classes, sourcesFirst(Clashes.distinct(volumes, namespaces)));
    }

    private String fileNames() {
        return files.size() <= FILES_NAMED
                ? String.join(", ", files)
                : files.get(0) + " and " + (files.size() - 1) + " more files";
    }

    private void add(SyntaxNode document) {
        if (document instanceof SyntaxNode.Items list) {
            list.items().forEach(this::add);
        } else if (!(document instanceof SyntaxNode.Null)) {
            add(document, Mapping.of(document, "a volume or a manifest"));
        }
    }

    private void add(SyntaxNode document, Mapping fields) {
        if (ManifestIndex.recognises(fields)) {
            manifests.add(document);
        } else if (fields.has("items")) {
            fields.allowOnly("items", "next").values("items").forEach(this::add);
        } else if (fields.has("Volumes")) {
            // The request body of Nomad's HTTP API.
            fields.allowOnly("Volumes", "PolicyOverride", "Namespace", "Region")
                    .values("Volumes")
                    .forEach(this::add);
        } else {
            templateCheck.accept(document);
            if (NomadExportReader.recognises(fields)) {
                direct.add(new NomadExportReader(options.plugin(), namespaces, warnings).read(document));
            } else if (NomadSpecReader.recognises(fields)) {
                direct.add(new NomadSpecReader(options.plugin(), namespaces, warnings).read(document));
            } else {
                direct.add(BerthVolumeReader.read(document, options.plugin()));
            }
        }
    }

    private static List<VolumeDefinition> sourcesFirst(Map<String, VolumeDefinition> remaining) {
        List<VolumeDefinition> ordered = new ArrayList<>();
        for (String id : List.copyOf(remaining.keySet())) {
            Deque<VolumeDefinition> ancestry = new ArrayDeque<>();
            for (VolumeDefinition next = remaining.remove(id);
                    next != null;
                    next = remaining.remove(next.sourceVolume())) {
                ancestry.push(next);
            }
            ordered.addAll(ancestry);
        }
        return ordered;
    }
}
