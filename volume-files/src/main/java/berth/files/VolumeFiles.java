package berth.files;

import static berth.model.text.InvalidInputException.quote;

import berth.files.Manifest.Kind;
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
    static final String NO_NAMESPACES = "berth has no namespaces: a volume's ID is unique in its cluster.";

    private final @Nullable String plugin;
    private final Consumer<Node> templateCheck;
    private final Warnings warnings;
    private final Manifests manifests;
    private final List<Volume> direct = new ArrayList<>();
    private final List<String> files = new ArrayList<>();

    /**
     * @param plugin replaces the driver that the files name
     * @param literal whether to take what looks like a placeholder as it stands
     * @param warnings is told, with file and line, of each setting that is left out or changes its meaning
     */
    public VolumeFiles(@Nullable String plugin, boolean literal, Consumer<String> warnings) {
        this.plugin = plugin;
        this.templateCheck = literal ? document -> {} : Placeholders::refuseIn;
        this.warnings = new Warnings(warnings);
        this.manifests = new Manifests(templateCheck, this.warnings);
    }

    /** {@code file} is the name that messages use. */
    public void add(String file, InputStream content) throws IOException {
        files.add(file);
        Documents.read(file, content, warnings).forEach(this::add);
    }

    /** At least one, each ID once, and a clone after its source. */
    public List<Volume> volumes() {
        List<Volume> found = new ArrayList<>(direct);
        PersistentVolumes persistent = new PersistentVolumes(manifests, plugin, warnings);
        Claims claims = new Claims(manifests, persistent, plugin, warnings);
        for (Manifest manifest : manifests.inOrder()) {
            if (manifest.kind() == Kind.VOLUME) {
                persistent.read(manifest).ifPresent(found::add);
            } else if (manifest.kind() == Kind.CLAIM) {
                claims.read(manifest).ifPresent(found::add);
            }
        }
        if (found.isEmpty()) {
            throw new VolumeFileException(String.join(", ", files) + ": No volume is defined here. Give a berth volume,"
                    + " a Nomad volume specification, a CSI PersistentVolume, or a claim with its StorageClass.");
        }
        return sourcesFirst(byId(found));
    }

    private void add(Node document) {
        if (document instanceof Node.Items list) {
            list.items().forEach(this::add);
        } else if (!(document instanceof Node.Null)) {
            add(document, Fields.of(document, "a volume or a manifest"));
        }
    }

    private void add(Node document, Fields fields) {
        if (Manifests.recognises(fields)) {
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
            if (NomadExports.recognises(fields)) {
                direct.add(new NomadExports(plugin, warnings).read(document));
            } else if (NomadSpecs.recognises(fields)) {
                direct.add(new NomadSpecs(plugin, warnings).read(document));
            } else {
                direct.add(BerthVolumes.read(document, plugin));
            }
        }
    }

    private static Map<String, Volume> byId(List<Volume> volumes) {
        Map<String, Volume> byId = new LinkedHashMap<>();
        for (Volume volume : volumes) {
            Volume earlier = byId.putIfAbsent(volume.id(), volume);
            if (earlier != null && !earlier.body().equals(volume.body())) {
                throw new VolumeFileException(volume.origin() + ": Volume " + quote(volume.id())
                        + " is already defined otherwise at " + earlier.origin() + ". Rename one.");
            }
        }
        return byId;
    }

    private static List<Volume> sourcesFirst(Map<String, Volume> unplaced) {
        List<Volume> ordered = new ArrayList<>();
        for (String id : List.copyOf(unplaced.keySet())) {
            Deque<Volume> ancestry = new ArrayDeque<>();
            for (Volume next = unplaced.remove(id);
                    next != null;
                    next = unplaced.remove(
                            next.body().path("source").path("volume").asText())) {
                ancestry.push(next);
            }
            ordered.addAll(ancestry);
        }
        return ordered;
    }
}
