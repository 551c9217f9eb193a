package berth.api.json;

import berth.model.text.Durations;
import berth.model.text.Kebab;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;

/** How answers are written: RFC 3339 times, durations and words as users type them, and no member for a null. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new SimpleModule()
                    .addSerializer(new AsText<>(
                            Instant.class,
                            at -> at.truncatedTo(ChronoUnit.MILLIS).toString()))
                    .addSerializer(new AsText<>(Duration.class, Durations::format))
                    .addSerializer(new AsText<>(Enum.class, Kebab::of)))
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private Json() {}

    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("cannot write a " + value.getClass().getName(), e);
        }
    }

    private static final class AsText<T> extends ToStringSerializerBase {
        private final Class<T> type;
        private final Function<T, String> format;

        AsText(Class<T> type, Function<T, String> format) {
            super(type);
            this.type = type;
            this.format = format;
        }

        @Override
        public String valueToString(Object value) {
            return format.apply(type.cast(value));
        }
    }
}
