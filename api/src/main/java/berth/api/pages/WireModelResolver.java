package berth.api.pages;

import berth.api.json.FieldTypes;
import berth.api.mapping.OrGone;
import berth.api.service.change.ChangeResult;
import berth.model.id.Id;
import berth.model.rest.common.GoneJson;
import berth.model.text.Kebab;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JavaType;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.jackson.TypeNameResolver;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Teaches swagger-core the wire records' conventions: their names, {@code @Nullable}, and what their text means. */
@SuppressWarnings({"rawtypes", "unchecked"}) // swagger-core's own signatures have raw schemas.
final class WireModelResolver extends ModelResolver {
    WireModelResolver() {
        super(Json.mapper().copy(), new SchemaNames());
    }

    static List<String> requiredFields(Class<?> record) {
        return Stream.of(record.getRecordComponents())
                .filter(field -> !field.getAnnotatedType().isAnnotationPresent(Nullable.class))
                .map(FieldTypes::nameOf)
                .toList();
    }

    @Override
    public Schema resolve(AnnotatedType annotated, ModelConverterContext context, Iterator<ModelConverter> chain) {
        JavaType type = objectMapper().constructType(annotated.getType());
        if (type.hasRawClass(CompletionStage.class) || type.hasRawClass(ChangeResult.class)) {
            return reference(type.containedType(0), context);
        } else if (type.hasRawClass(OrGone.class)) {
            return new Schema()
                    .anyOf(List.of(reference(type.containedType(0), context), reference(GoneJson.class, context)));
        } else if (type.isEnumType()) {
            return new StringSchema()
                    ._enum(Stream.of(type.getRawClass().getEnumConstants())
                            .map(each -> Kebab.of((Enum<?>) each))
                            .toList());
        } else if (type.hasRawClass(Duration.class)) {
            return new StringSchema().example("30s");
        } else if (type.isTypeOrSubTypeOf(Id.class)) {
            return new StringSchema();
        } else if (type.isMapLikeType() && type.getContentType().isJavaLangObject()) {
            // swagger-core would allow only objects as its values.
            return new ObjectSchema().additionalProperties(true);
        }
        Schema schema = super.resolve(annotated, context, chain);
        if (type.isRecordType()) {
            Schema model = Objects.requireNonNull(context.getDefinedModels().get(_typeName(type)));
            model.setRequired(requiredFields(type.getRawClass()));
            Stream.of(type.getRawClass().getRecordComponents())
                    .forEach(field -> model.getProperties()
                            .compute(
                                    FieldTypes.nameOf(field), (name, found) -> refine((Schema) found, field, context)));
        }
        return schema;
    }

    private static Schema refine(Schema found, RecordComponent field, ModelConverterContext context) {
        Schema schema = found;
        if (!FieldTypes.of(field).equals(field.getGenericType())) {
            schema = reference(FieldTypes.of(field), context);
        } else if (FieldTypes.holdsSizes(field.getDeclaringRecord()) && field.getType() == Long.class) {
            schema = new Schema()
                    .oneOf(List.of(new StringSchema(), new IntegerSchema().format("int64")))
                    .example("10GiB");
        }
        JsonPropertyDescription description = field.getAccessor().getAnnotation(JsonPropertyDescription.class);
        boolean writtenAsNull = field.getAccessor().isAnnotationPresent(JsonInclude.class);
        if (schema.get$ref() != null && (description != null || writtenAsNull)) {
            // OpenAPI 3.0 ignores whatever stands beside a reference.
            schema = new Schema().allOf(List.of(new Schema().$ref(schema.get$ref())));
        }
        if (writtenAsNull) {
            schema.type("object").nullable(true);
        }
        return description == null ? schema : schema.description(description.value());
    }

    private static Schema reference(Type type, ModelConverterContext context) {
        return context.resolve(new AnnotatedType(type).resolveAsRef(true));
    }

    /** {@code NodeJson.Plugin} is NodePlugin, and {@code ListJson<NodeJson>} is NodeList. */
    private static final class SchemaNames extends TypeNameResolver {
        @Override
        protected String getNameOfClass(Class<?> type) {
            String outer = type.getEnclosingClass() == null ? "" : getNameOfClass(type.getEnclosingClass());
            return outer + type.getSimpleName().replaceFirst("Json$", "");
        }

        @Override
        protected String nameForGenericType(JavaType type, Set<Options> options) {
            return nameForType(type.containedType(0), options) + getNameOfClass(type.getRawClass());
        }
    }
}
