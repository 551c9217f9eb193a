package berth.files;

import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import berth.model.text.Sizes;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The PUT body that a reader is filling in. What is empty stays out of it. */
final class Draft {
    private final String id;
    private final Place place;
    private final ObjectNode body = JsonNodeFactory.instance.objectNode();
    private final Set<List<String>> capabilities = new LinkedHashSet<>();

    /** The ID is the value of {@code key}. */
    Draft(Fields fields, String key) {
        this.id = fields.parsed(key, Names::require).orElseThrow(() -> fields.missing(key));
        this.place = fields.placeOf(key);
    }

    /** The plugin is {@code override}, or else the value of {@code key}. */
    void plugin(@Nullable String override, Fields fields, String key) {
        try {
            String plugin = override != null ? override : fields.text(key).orElse("");
            if (plugin.isEmpty()) {
                throw new InvalidInputException("\"" + key + "\" is missing. Add it.");
            }
            body.put("plugin", Names.require(plugin, key));
        } catch (InvalidInputException e) {
            throw fields.placeOf(key).error(e.getMessage() + " Or name the CSI plugin with --plugin.");
        }
    }

    boolean has(String field) {
        return body.has(field);
    }

    void text(String field, Optional<String> value) {
        value.ifPresent(text -> body.put(field, text));
    }

    void map(String field, Map<String, String> entries) {
        if (!entries.isEmpty()) {
            entries.forEach(body.putObject(field)::put);
        }
    }

    void mountFlags(List<String> flags) {
        if (!flags.isEmpty()) {
            flags.forEach(body.putArray("mountFlags")::add);
        }
    }

    void capability(Optional<String> mode, Optional<String> type) {
        capabilities.add(List.of(mode.orElse("single-node-writer"), type.orElse("mount")));
    }

    /** Zero means unset, as in CSI. */
    void capacity(Place at, Optional<Long> min, Optional<Long> max) {
        long least = min.orElse(0L);
        long most = max.orElse(0L);
        if (most > 0 && least > most) {
            throw at.error("The least size, " + Sizes.format(least) + " (" + least + " bytes), is above the greatest, "
                    + Sizes.format(most) + " (" + most + " bytes). Lower the one or raise the other.");
        }
        if (least > 0) {
            section("capacity").put("min", least);
        }
        if (most > 0) {
            section("capacity").put("max", most);
        }
    }

    void source(Place at, String kind, Optional<String> name) {
        if (name.isPresent() && body.has("source")) {
            throw at.error("A volume can be filled from one source only. Keep one.");
        }
        name.ifPresent(value -> section("source").put(kind, value));
    }

    /** {@code kind} is {@code required} or {@code preferred}. */
    void topology(String kind, List<Map<String, String>> entries) {
        List<Map<String, String>> distinct =
                entries.stream().filter(entry -> !entry.isEmpty()).distinct().toList();
        if (!distinct.isEmpty()) {
            ArrayNode list = section("topology").putArray(kind);
            distinct.forEach(segments -> segments.forEach(list.addObject()::put));
        }
    }

    Volume finish() {
        if (capabilities.isEmpty()) {
            capability(Optional.empty(), Optional.empty());
        }
        ArrayNode list = body.putArray("capabilities");
        capabilities.forEach(
                each -> list.addObject().put("accessMode", each.get(0)).put("accessType", each.get(1)));
        return new Volume(id, place.toString(), body);
    }

    private ObjectNode section(String field) {
        return body.get(field) instanceof ObjectNode section ? section : body.putObject(field);
    }
}
