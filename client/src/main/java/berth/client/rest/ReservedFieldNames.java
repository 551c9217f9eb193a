package berth.client.rest;

import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterModifier;
import com.fasterxml.jackson.jr.ob.impl.BeanPropertyIntrospector;
import com.fasterxml.jackson.jr.ob.impl.JSONReader;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import com.fasterxml.jackson.jr.ob.impl.POJODefinition;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds the fields whose names Java reserves. jackson-jr reads no annotations. */
final class ReservedFieldNames extends ReaderWriterModifier {
    private static final Map<String, String> IN_JSON = Map.of("isProtected", "protected", "className", "class");

    @Override
    public @Nullable POJODefinition pojoDefinitionForDeserialization(JSONReader reader, Class<?> type) {
        return hasField(type)
                ? renamed(type, BeanPropertyIntrospector.instance().pojoDefinitionForDeserialization(reader, type))
                : null;
    }

    @Override
    public @Nullable POJODefinition pojoDefinitionForSerialization(JSONWriter writer, Class<?> type) {
        return hasField(type)
                ? renamed(type, BeanPropertyIntrospector.instance().pojoDefinitionForSerialization(writer, type))
                : null;
    }

    private static boolean hasField(Class<?> type) {
        return type == VolumeJson.class || type == VolumeBody.class || type == ClassJson.class;
    }

    private static POJODefinition renamed(Class<?> type, POJODefinition record) {
        Map<String, POJODefinition.Prop> named = new HashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            String inJava = component.getName();
            if (IN_JSON.containsKey(inJava)) {
                // jackson-jr takes isProtected for a bean's is-getter, and so does not link it to the component.
                named.put(
                        inJava,
                        new POJODefinition.Prop(
                                IN_JSON.get(inJava), inJava, null, null, component.getAccessor(), null, List.of()));
            }
        }
        return record.withProperties(record.getProperties().stream()
                .map(each -> named.getOrDefault(each.name, each))
                .toList());
    }
}
