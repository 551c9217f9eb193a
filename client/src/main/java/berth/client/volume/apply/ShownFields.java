package berth.client.volume.apply;

import berth.client.output.CellFormat;
import berth.model.rest.volume.AutoGrowJson;
import berth.model.rest.volume.OwnershipJson;
import berth.model.rest.volume.SourceJson;
import berth.model.rest.volume.TopologyJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.text.MountFlags;
import berth.model.text.Sizes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A volume's or a class's values as text, by paths such as {@code parameters.type}, with secrets masked. */
final class ShownFields {
    private final Map<String, String> values = new LinkedHashMap<>();
    /** The paths for which the body has a secret, and not its mask. */
    private final Set<String> secret = new HashSet<>();
    /** The secrets and mount flags that the body has only as masks. */
    private final Set<String> masks = new LinkedHashSet<>();

    ShownFields(VolumeBody body) {
        put("class", body.className());
        put("plugin", body.plugin());
        put("externalId", body.externalId());
        put("name", body.name());
        if (body.capacity() != null) {
            put("capacity.min", size(body.capacity().min()));
            put("capacity.max", size(body.capacity().max()));
        }
        if (body.capabilities() != null) {
            putList(
                    "capabilities",
                    body.capabilities().stream()
                            .map(each -> CellFormat.capabilities(List.of(each)))
                            .sorted()
                            .toList());
        }
        putMount(body);
        putMap("context", body.context());
        putMap("parameters", body.parameters());
        putMap("mutableParameters", body.mutableParameters());
        putSource(body.source());
        putTopology(body.topology());
        put("node", body.node());
        putOwnership(body.ownership());
        putSecrets(body);
        putMap("labels", body.labels());
        putAutoGrow(body.autoGrow());
        put("protected", body.isProtected());
    }

    @Nullable
    String get(String path) {
        return values.get(path);
    }

    /** 0 if it has no such size. */
    long bytes(String path) {
        return Sizes.parse(values.getOrDefault(path, "0"), path);
    }

    boolean has(String topField) {
        return values.keySet().stream().anyMatch(path -> path.equals(topField) || path.startsWith(topField + "."));
    }

    /** Takes from {@code defaults} each path that this lacks, as a volume does from its class. */
    void over(ShownFields defaults) {
        defaults.values.forEach((path, value) -> {
            if (values.putIfAbsent(path, value) == null && defaults.secret.contains(path)) {
                secret.add(path);
            }
        });
    }

    /** A mask keeps a stored secret, and is refused where there is none. */
    List<Difference> masksWithoutValue(@Nullable ShownFields stored) {
        return masks.stream()
                .filter(mask -> stored == null || !stored.masks.contains(mask))
                .map(mask -> Difference.refusal(mask, "No value is stored for this mask to keep. Give the value."))
                .toList();
    }

    /** All values, as those of something new. */
    List<Difference> additions() {
        return values.entrySet().stream()
                .map(each -> new Difference(each.getKey(), null, each.getValue(), Difference.CHANGE, null))
                .toList();
    }

    /** {@code replaced} tells the top fields in which a path that this lacks is removed, and not kept. */
    List<Difference> changesFrom(ShownFields stored, Predicate<String> replaced) {
        Set<String> paths = new LinkedHashSet<>(values.keySet());
        paths.addAll(stored.values.keySet());
        List<Difference> found = new ArrayList<>();
        for (String path : paths) {
            Difference difference = new Difference(path, stored.get(path), get(path), Difference.CHANGE, null);
            if (Objects.equals(difference.from(), difference.to())) {
                if (secret.contains(path)) {
                    found.add(difference.unknown("The API never shows a secret, so this one cannot be compared."));
                }
            } else if (difference.to() != null || replaced.test(difference.topField())) {
                found.add(difference);
            }
        }
        return found;
    }

    private void putMount(VolumeBody body) {
        put("fsType", body.fsType());
        List<String> flags = Objects.requireNonNullElse(body.mountFlags(), List.of());
        List<String> masked = flags.stream().map(MountFlags::mask).toList();
        putList("mountFlags", masked);
        if (!masked.equals(flags)) {
            secret.add("mountFlags");
        }
        flags.stream()
                .filter(flag -> MountFlags.carriesCredential(flag) && masked.contains(flag))
                .forEach(flag -> masks.add("mountFlags." + flag));
        put("mountGroup", body.mountGroup());
    }

    private void putSecrets(VolumeBody body) {
        put("secretsRef", body.secretsRef());
        putMap("secretsRefs", body.secretsRefs());
        if (body.secrets() != null) {
            new TreeMap<>(body.secrets()).forEach((key, value) -> {
                put("secrets." + key, MountFlags.MASK);
                (value.equals(MountFlags.MASK) ? masks : secret).add("secrets." + key);
            });
        }
    }

    private void putSource(@Nullable SourceJson source) {
        if (source != null) {
            put("source.snapshot", source.snapshot());
            put("source.volume", source.volume());
            put("source.externalSnapshot", source.externalSnapshot());
            put("source.externalVolume", source.externalVolume());
        }
    }

    private void putTopology(@Nullable TopologyJson topology) {
        if (topology != null) {
            putList("topology.required", places(topology.required()));
            putList("topology.preferred", places(topology.preferred()));
        }
    }

    private void putOwnership(@Nullable OwnershipJson ownership) {
        if (ownership != null) {
            put("ownership.uid", ownership.uid());
            put("ownership.gid", ownership.gid());
            put("ownership.mode", ownership.mode());
        }
    }

    private void putAutoGrow(@Nullable AutoGrowJson policy) {
        if (policy != null && policy.max() != null) {
            String by = Objects.requireNonNullElse(policy.by(), AutoGrowJson.USUAL_STEP)
                    .replace(" ", "");
            put(
                    "autoGrow.whenUsed",
                    Objects.requireNonNullElse(policy.whenUsed(), AutoGrowJson.USUAL_THRESHOLD)
                            .replace(" ", ""));
            put("autoGrow.by", by.contains("%") ? by : size(Sizes.parse(by, "autoGrow.by")));
            put("autoGrow.max", size(policy.max()));
        }
    }

    private void putMap(String field, @Nullable Map<String, String> entries) {
        if (entries != null) {
            new TreeMap<>(entries).forEach((key, value) -> put(field + "." + key, value));
        }
    }

    private void putList(String path, List<String> items) {
        put(path, items.isEmpty() ? null : items);
    }

    private void put(String path, @Nullable Object value) {
        if (value != null) {
            values.put(path, value.toString());
        }
    }

    private static List<String> places(@Nullable List<Map<String, String>> places) {
        return places == null
                ? List.of()
                : places.stream().map(place -> new TreeMap<>(place).toString()).toList();
    }

    /** In bytes where the short form would be rounded, so that two sizes never look alike. */
    private static @Nullable String size(@Nullable Long bytes) {
        if (bytes == null) {
            return null;
        }
        String rounded = Sizes.format(bytes);
        return !rounded.contains(".") && Sizes.parse(rounded, "capacity") == bytes ? rounded : bytes.toString();
    }
}
