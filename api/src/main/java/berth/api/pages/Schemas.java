package berth.api.pages;

import berth.api.answers.GoneJson;
import berth.api.answers.OrGone;
import berth.api.json.Field;
import berth.api.json.Scalars;
import berth.api.json.Size;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Describes Java types in JSON Schema, and collects the records among them as named components. */
final class Schemas {
    private final SortedMap<String, ObjectNode> components = new TreeMap<>();
    private final Map<String, Type> typesByName = new TreeMap<>();

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    Map<String, ObjectNode> components() {
        return components;
    }

    ObjectNode of(Type type) {
        return of(type, Object.class);
    }

    /** {@code argument} stands for the type variable of the record that is being described, as in a page of T. */
    private ObjectNode of(Type type, Type argument) {
        if (type instanceof TypeVariable<?>) {
            return of(argument);
        }
        Class<?> raw = Field.rawOf(type);
        if (Collection.class.isAssignableFrom(raw)) {
            return typed("array").set("items", of(Field.contentOf(type), argument));
        } else if (Map.class.isAssignableFrom(raw)) {
            return typed("object").set("additionalProperties", of(Field.contentOf(type), argument));
        } else if (raw == OrGone.class) {
            ObjectNode either = object();
            either.putArray("anyOf").add(of(Field.contentOf(type))).add(of(GoneJson.class));
            return either;
        } else if (raw.isRecord() && !Scalars.includes(raw)) {
            return object().put("$ref", "#/components/schemas/" + component(type));
        }
        return scalar(raw);
    }

    private static ObjectNode scalar(Class<?> type) {
        if (type == boolean.class || type == Boolean.class) {
            return typed("boolean");
        } else if (type == int.class || type == Integer.class) {
            return typed("integer").put("format", "int32");
        } else if (type == long.class || type == Long.class) {
            return typed("integer").put("format", "int64");
        } else if (type == Instant.class) {
            return typed("string").put("format", "date-time");
        } else if (type == Duration.class) {
            return typed("string").put("example", "30s");
        } else if (type == Size.class) {
            ObjectNode size = object().put("example", "10GiB");
            size.putArray("oneOf").add(typed("string")).add(scalar(long.class));
            return size;
        } else if (type.isEnum()) {
            ObjectNode words = typed("string");
            Scalars.wordsOf(type).forEach(words.putArray("enum")::add);
            return words;
        } else if (Scalars.includes(type)) {
            return typed("string");
        }
        throw new IllegalArgumentException("no schema for " + type);
    }

    private String component(Type type) {
        String name = nameOf(type);
        Type earlier = typesByName.putIfAbsent(name, type);
        if (earlier == null) {
            components.put(name, members(type));
        } else if (!earlier.equals(type)) {
            throw new IllegalArgumentException(earlier + " and " + type + " would both be called " + name);
        }
        return name;
    }

    private ObjectNode members(Type type) {
        Type argument = type instanceof ParameterizedType ? Field.contentOf(type) : Object.class;
        ObjectNode schema = typed("object");
        for (Field field : Field.allOf(Field.rawOf(type))) {
            ObjectNode member = of(field.type(), argument);
            if (field.doc() != null) {
                member = describable(member).put("description", field.doc());
            }
            if (field.writtenAsNull()) {
                member = describable(member).put("type", "object").put("nullable", true);
            }
            schema.withObjectProperty("properties").set(field.name(), member);
            if (field.required()) {
                schema.withArrayProperty("required").add(field.name());
            }
        }
        return schema;
    }

    /** OpenAPI 3.0 ignores whatever stands beside a reference. */
    private static ObjectNode describable(ObjectNode schema) {
        return schema.has("$ref") ? object().set("allOf", schema.arrayNode().add(schema)) : schema;
    }

    private static String nameOf(Type type) {
        Class<?> raw = Field.rawOf(type);
        String outer = raw.getEnclosingClass() == null ? "" : nameOf(raw.getEnclosingClass());
        String content = type instanceof ParameterizedType ? nameOf(Field.contentOf(type)) : "";
        return content + outer + raw.getSimpleName().replaceFirst("Json$", "");
    }

    private static ObjectNode typed(String type) {
        return object().put("type", type);
    }
}
