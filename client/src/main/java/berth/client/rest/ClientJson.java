package berth.client.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterProvider;
import com.fasterxml.jackson.jr.ob.api.ValueReader;
import com.fasterxml.jackson.jr.ob.api.ValueWriter;
import com.fasterxml.jackson.jr.ob.impl.JSONReader;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Binds JSON to records with jackson-jr, since an {@code ObjectMapper} takes longer to start than a command takes to
 * run. Unknown fields are skipped, and null fields are not written.
 */
public final class ClientJson {
    // Pure ASCII is right in every locale, and has nothing in it that a terminal would act on.
    private static final JsonFactory STREAMS =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    private static final JSON BINDER = JSON.builder(STREAMS)
            .enable(JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
            .disable(JSON.Feature.USE_IS_GETTERS, JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS)
            .register(new ExtraJsonTypes())
            .build();

    private ClientJson() {}

    /** {@code source} is a string or bytes. */
    public static <T> T read(Class<T> type, Object source) throws IOException {
        T value = BINDER.beanFrom(type, source);
        if (value == null) {
            throw new IOException("The JSON is null.");
        }
        return value;
    }

    /** Reads an object whose fields no record describes. */
    public static Map<String, Object> readMap(Object source) throws IOException {
        return Objects.requireNonNullElse(BINDER.mapFrom(source), Map.of());
    }

    /** Takes records, maps, lists and {@link RawJson}. */
    public static String compact(Object value) {
        return write(value, null);
    }

    public static String pretty(Object value) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        return write(value, new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter()));
    }

    private static String write(Object value, @Nullable PrettyPrinter layout) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = STREAMS.createGenerator(text)) {
            BINDER.write(value, generator.setPrettyPrinter(layout));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Teaches jackson-jr {@link Instant}, {@link RawJson} and the one field that is renamed. */
    private static final class ExtraJsonTypes extends JacksonJrExtension {
        @Override
        protected void register(ExtensionContext context) {
            context.appendModifier(new ReservedFieldNames());
            context.appendProvider(new ReaderWriterProvider() {
                @Override
                public @Nullable ValueReader findValueReader(JSONReader reader, Class<?> type) {
                    return type == Instant.class ? new InstantReader() : type == RawJson.class ? new RawCopier() : null;
                }

                @Override
                public @Nullable ValueWriter findValueWriter(JSONWriter writer, Class<?> type) {
                    return type == RawJson.class ? new RawCopier() : null;
                }
            });
        }
    }

    private static final class InstantReader extends ValueReader {
        InstantReader() {
            super(Instant.class);
        }

        @Override
        public @Nullable Instant read(JSONReader reader, JsonParser parser) throws IOException {
            return parser.hasToken(JsonToken.VALUE_NULL) ? null : Instant.parse(parser.getText());
        }
    }

    private static final class RawCopier extends ValueReader implements ValueWriter {
        RawCopier() {
            super(RawJson.class);
        }

        @Override
        public RawJson read(JSONReader reader, JsonParser parser) throws IOException {
            StringWriter text = new StringWriter();
            try (JsonGenerator generator = STREAMS.createGenerator(text)) {
                generator.copyCurrentStructure(parser);
            }
            return new RawJson(text.toString());
        }

        @Override
        public void writeValue(JSONWriter writer, JsonGenerator generator, Object value) throws IOException {
            try (JsonParser parser = STREAMS.createParser(((RawJson) value).text())) {
                parser.nextToken();
                generator.copyCurrentStructure(parser);
            }
        }
    }
}
