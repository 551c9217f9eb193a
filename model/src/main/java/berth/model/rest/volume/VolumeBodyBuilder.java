package berth.model.rest.volume;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects a {@link VolumeBody}. Maps and lists are added to, and those that stay empty are left out. */
public final class VolumeBodyBuilder {
    private final Map<String, String> context = new LinkedHashMap<>();
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final Map<String, String> mutableParameters = new LinkedHashMap<>();
    private final Map<String, String> secrets = new LinkedHashMap<>();
    private final Map<String, String> secretsRefs = new LinkedHashMap<>();
    private final Map<String, String> labels = new LinkedHashMap<>();
    private final List<String> mountFlags = new ArrayList<>();
    private final List<CapabilityJson> capabilities = new ArrayList<>();
    private final List<Map<String, String>> requiredTopology = new ArrayList<>();
    private final List<Map<String, String>> preferredTopology = new ArrayList<>();
    private @Nullable String className;
    private @Nullable String node;
    private @Nullable OwnershipJson ownership;
    private @Nullable String externalId;
    private @Nullable String name;
    private @Nullable String fsType;
    private @Nullable String mountGroup;
    private @Nullable String secretsRef;
    private @Nullable String fromSnapshot;
    private @Nullable String fromVolume;
    private @Nullable String fromExternalSnapshot;
    private @Nullable String fromExternalVolume;
    private @Nullable Long minBytes;
    private @Nullable Long maxBytes;
    private @Nullable Boolean isProtected;
    private @Nullable AutoGrowJson autoGrow;

    public VolumeBodyBuilder context(Map<String, String> more) {
        context.putAll(more);
        return this;
    }

    public VolumeBodyBuilder parameters(Map<String, String> more) {
        parameters.putAll(more);
        return this;
    }

    public VolumeBodyBuilder mutableParameters(Map<String, String> more) {
        mutableParameters.putAll(more);
        return this;
    }

    public VolumeBodyBuilder secrets(Map<String, String> more) {
        secrets.putAll(more);
        return this;
    }

    public VolumeBodyBuilder labels(Map<String, String> more) {
        labels.putAll(more);
        return this;
    }

    public VolumeBodyBuilder mountFlags(List<String> more) {
        mountFlags.addAll(more);
        return this;
    }

    public VolumeBodyBuilder capabilities(List<CapabilityJson> more) {
        capabilities.addAll(more);
        return this;
    }

    public VolumeBodyBuilder requiredTopology(List<Map<String, String>> more) {
        requiredTopology.addAll(more);
        return this;
    }

    public VolumeBodyBuilder preferredTopology(List<Map<String, String>> more) {
        preferredTopology.addAll(more);
        return this;
    }

    public VolumeBodyBuilder secretsRefs(Map<String, String> more) {
        secretsRefs.putAll(more);
        return this;
    }

    public VolumeBodyBuilder className(@Nullable String value) {
        className = value;
        return this;
    }

    public VolumeBodyBuilder node(@Nullable String value) {
        node = value;
        return this;
    }

    public VolumeBodyBuilder ownership(@Nullable OwnershipJson value) {
        ownership = value;
        return this;
    }

    public VolumeBodyBuilder externalId(@Nullable String value) {
        externalId = value;
        return this;
    }

    public VolumeBodyBuilder name(@Nullable String value) {
        name = value;
        return this;
    }

    public VolumeBodyBuilder fsType(@Nullable String value) {
        fsType = value;
        return this;
    }

    public VolumeBodyBuilder mountGroup(@Nullable String value) {
        mountGroup = value;
        return this;
    }

    public VolumeBodyBuilder secretsRef(@Nullable String value) {
        secretsRef = value;
        return this;
    }

    public VolumeBodyBuilder fromSnapshot(@Nullable String value) {
        fromSnapshot = value;
        return this;
    }

    public VolumeBodyBuilder fromVolume(@Nullable String value) {
        fromVolume = value;
        return this;
    }

    public VolumeBodyBuilder fromExternalSnapshot(@Nullable String value) {
        fromExternalSnapshot = value;
        return this;
    }

    public VolumeBodyBuilder fromExternalVolume(@Nullable String value) {
        fromExternalVolume = value;
        return this;
    }

    public VolumeBodyBuilder minBytes(@Nullable Long value) {
        minBytes = value;
        return this;
    }

    public VolumeBodyBuilder maxBytes(@Nullable Long value) {
        maxBytes = value;
        return this;
    }

    public VolumeBodyBuilder isProtected(@Nullable Boolean value) {
        isProtected = value;
        return this;
    }

    public VolumeBodyBuilder autoGrow(@Nullable AutoGrowJson value) {
        autoGrow = value;
        return this;
    }

    /** The API accepts one source at most. */
    public long sourceCount() {
        return Stream.of(fromSnapshot, fromVolume, fromExternalSnapshot, fromExternalVolume)
                .filter(Objects::nonNull)
                .count();
    }

    public VolumeBody build(@Nullable String plugin) {
        boolean anywhere = requiredTopology.isEmpty() && preferredTopology.isEmpty();
        return new VolumeBody(
                plugin,
                className,
                externalId,
                name,
                unlessEmpty(context),
                unlessEmpty(parameters),
                unlessEmpty(mutableParameters),
                unlessEmpty(capabilities),
                fsType,
                unlessEmpty(mountFlags),
                mountGroup,
                minBytes == null && maxBytes == null ? null : new VolumeBody.Range(minBytes, maxBytes),
                sourceCount() == 0
                        ? null
                        : new SourceJson(fromSnapshot, fromVolume, fromExternalSnapshot, fromExternalVolume),
                anywhere ? null : new TopologyJson(unlessEmpty(requiredTopology), unlessEmpty(preferredTopology)),
                node,
                ownership,
                secretsRef,
                unlessEmpty(secretsRefs),
                unlessEmpty(secrets),
                unlessEmpty(labels),
                isProtected,
                autoGrow);
    }

    private static @Nullable Map<String, String> unlessEmpty(Map<String, String> map) {
        return map.isEmpty() ? null : new LinkedHashMap<>(map);
    }

    private static <T> @Nullable List<T> unlessEmpty(List<T> list) {
        return list.isEmpty() ? null : List.copyOf(list);
    }
}
