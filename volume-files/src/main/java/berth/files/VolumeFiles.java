package berth.files;

import static berth.model.text.InvalidInputException.quote;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads berth, Nomad and Kubernetes files into the bodies of PUT requests: {@link #add} each file, then ask for the
 * {@link #volumes}. Both throw {@link VolumeFileException} at the first mistake. Nothing is evaluated, and no other
 * file or host is read.
 */
public final class VolumeFiles {

    private final @Nullable String plugin;
    private final Consumer<SyntaxNode> templateCheck;
    private final WarningLog warnings;
    private final ManifestIndex manifests;
    private final List<VolumeDefinition> direct = new ArrayList<>();
    private final List<String> files = new ArrayList<>();

    /**
     * @param plugin replaces the driver that the files name
     * @param literal whether to take what looks like a placeholder as it stands
     * @param warnings is told, with file and line, of each setting that is left out or changes its meaning
     */
    public VolumeFiles(@Nullable String plugin, boolean literal, Consumer<String> warnings) {
        this.plugin = plugin;
        this.templateCheck = literal ? document -> {} : Placeholders::refuseIn;
        this.warnings = new WarningLog(warnings);
        this.manifests = new ManifestIndex(templateCheck, this.warnings);
    }

    /** {@code file} is the name that messages use. */
    public void add(String file, InputStream content) throws IOException {
        files.add(file);
        DocumentParser.read(file, content, warnings).forEach(this::add);
    }

    /** At least one, each ID once, and a clone after its source. */
    public List<VolumeDefinition> volumes() {
        List<VolumeDefinition> found = new ArrayList<>(direct);
        found.addAll(KubernetesReader.read(manifests, plugin, warnings));
        if (found.isEmpty()) {
            throw new VolumeFileException(String.join(", ", files) + ": No volume is defined here. Give a berth volume,"
                    + " a Nomad volume specification, a CSI PersistentVolume, or a claim with its StorageClass.");
        }
        return sourcesFirst(byId(found));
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
                direct.add(new NomadExportReader(plugin, warnings).read(document));
            } else if (NomadSpecReader.recognises(fields)) {
                direct.add(new NomadSpecReader(plugin, warnings).read(document));
            } else {
                direct.add(BerthVolumeReader.read(document, plugin));
            }
        }
    }

    private static Map<String, VolumeDefinition> byId(List<VolumeDefinition> volumes) {
        Map<String, VolumeDefinition> byId = new LinkedHashMap<>();
        for (VolumeDefinition volume : volumes) {
            VolumeDefinition earlier = byId.putIfAbsent(volume.id(), volume);
            if (earlier != null && !earlier.body().equals(volume.body())) {
                throw new VolumeFileException(volume.origin() + ": Volume " + quote(volume.id())
                        + " is already defined otherwise at " + earlier.origin() + ". Rename one.");
            }
        }
        return byId;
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
