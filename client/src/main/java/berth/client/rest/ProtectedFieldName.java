package berth.client.rest;

import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterModifier;
import com.fasterxml.jackson.jr.ob.impl.BeanPropertyIntrospector;
import com.fasterxml.jackson.jr.ob.impl.JSONReader;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import com.fasterxml.jackson.jr.ob.impl.POJODefinition;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds {@code isProtected} as {@code protected}, which Java reserves. jackson-jr reads no annotations. */
final class ProtectedFieldName extends ReaderWriterModifier {
    private static final String IN_JAVA = "isProtected";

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
        return type == VolumeJson.class || type == VolumeBody.class;
    }

    private static POJODefinition renamed(Class<?> type, POJODefinition record) {
        // jackson-jr takes the accessor for a bean's is-getter, and so does not link it to the component.
        Method accessor = Arrays.stream(type.getRecordComponents())
                .filter(component -> component.getName().equals(IN_JAVA))
                .findFirst()
                .orElseThrow()
                .getAccessor();
        POJODefinition.Prop named =
                new POJODefinition.Prop("protected", IN_JAVA, null, null, accessor, null, List.of());
        return record.withProperties(record.getProperties().stream()
                .map(each -> each.name.equals(IN_JAVA) ? named : each)
                .toList());
    }
}
