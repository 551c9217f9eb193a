package berth.files.definition;

import berth.files.syntax.Mapping;
import berth.files.syntax.SourceLine;
import berth.files.syntax.WarningLog;
import berth.model.rest.volume.CapabilityJson;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import berth.model.text.Sizes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The volume that a reader is filling in. It holds the rules that all formats share. */
public final class DefinitionBuilder {
    private final String name;
    private final SourceLine origin;
    private final VolumeBodyBuilder body = new VolumeBodyBuilder();
    private final Set<CapabilityJson> capabilities = new LinkedHashSet<>();
    private String id;
    private @Nullable String namespace;
    private @Nullable String plugin;
    private boolean hasClass;

    /** The ID is the value of {@code key}. */
    public DefinitionBuilder(Mapping fields, String key) {
        this.name = fields.parsed(key, Names::require).orElseThrow(() -> fields.missing(key));
        this.origin = fields.placeOf(key);
        this.id = name;
    }

    public String id() {
        return id;
    }

    /** For a volume of Kubernetes or Nomad. Two that are {@code registered} are told apart by their external IDs. */
    public void namespace(Mapping fields, boolean registered, Namespaces namespaces, WarningLog warnings) {
        namespace = fields.text("namespace").orElse(null);
        String effective = Objects.requireNonNullElse(namespace, Namespaces.DEFAULT);
        id = registered
                ? namespaces.nameOf(Namespaces.Subject.VOLUME, origin, name, effective)
                : namespaces.reserve(Namespaces.Subject.VOLUME, origin, name, effective);
        if (id.equals(name) && !effective.equals(Namespaces.DEFAULT)) {
            warnings.add(
                    fields.placeOf("namespace"), "berth has no namespaces: a volume's ID is unique in its cluster.");
        }
    }

    /** For the settings that need no check. */
    public VolumeBodyBuilder body() {
        return body;
    }

    /** The plugin is {@code override}, or else the value of {@code key}. */
    public void plugin(@Nullable String override, Mapping fields, String key) {
        try {
            String given = override != null ? override : fields.text(key).orElse("");
            if (given.isEmpty()) {
                throw new InvalidInputException("\"" + key + "\" is missing. Add it.");
            }
            plugin = Names.require(given, key);
        } catch (InvalidInputException e) {
            throw fields.placeOf(key).error(e.getMessage() + " Or name the CSI plugin with --plugin.");
        }
    }

    /** A class may supply the plugin and the capabilities, so a volume that has one gets no default for them. */
    public void className(String value) {
        hasClass = true;
        body.className(value);
    }

    public void capability(Optional<String> mode, Optional<String> type) {
        capabilities.add(new CapabilityJson(mode.orElse("single-node-writer"), type.orElse("mount")));
    }

    /** Zero means unset, as in CSI. */
    public void capacity(SourceLine at, Optional<Long> min, Optional<Long> max) {
        long least = min.orElse(0L);
        long most = max.orElse(0L);
        if (most > 0 && least > most) {
            throw at.error("The least size, " + Sizes.format(least) + " (" + least + " bytes), is above the greatest, "
                    + Sizes.format(most) + " (" + most + " bytes). Lower the one or raise the other.");
        }
        body.minBytes(least > 0 ? least : null).maxBytes(most > 0 ? most : null);
    }

    /** {@code kind} is a setter such as {@code VolumeBodyBuilder::fromSnapshot}. */
    public void source(SourceLine at, BiConsumer<VolumeBodyBuilder, String> kind, Optional<String> source) {
        if (source.isPresent() && body.sourceCount() > 0) {
            throw at.error("A volume can be filled from one source only. Keep one.");
        }
        source.ifPresent(value -> kind.accept(body, value));
    }

    public void requiredTopology(List<Map<String, String>> entries) {
        body.requiredTopology(distinct(entries));
    }

    public void preferredTopology(List<Map<String, String>> entries) {
        body.preferredTopology(distinct(entries));
    }

    public VolumeDefinition build() {
        if (capabilities.isEmpty() && !hasClass) {
            capability(Optional.empty(), Optional.empty());
        }
        return new VolumeDefinition(
                id,
                origin.toString(),
                namespace,
                body.capabilities(List.copyOf(capabilities)).build(plugin));
    }

    public ClassDefinition buildClass() {
        return new ClassDefinition(id, origin.toString(), ClassJson.of(null, body.build(plugin)));
    }

    private static List<Map<String, String>> distinct(List<Map<String, String>> entries) {
        return entries.stream().filter(entry -> !entry.isEmpty()).distinct().toList();
    }
}
