package berth.api.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Writes answers: times in RFC 3339 to the millisecond, and no field for a null. */
public final class AnswerMapper {
    public static final ObjectMapper INSTANCE = JsonMapper.builder()
            .addModule(new SimpleModule().addSerializer(new ToStringSerializerBase(Instant.class) {
                @Override
                public String valueToString(Object time) {
                    return ((Instant) time).truncatedTo(ChronoUnit.MILLIS).toString();
                }
            }))
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private AnswerMapper() {}

    public static byte[] write(Object value) {
        try {
            return INSTANCE.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("cannot write a " + value.getClass().getName(), e);
        }
    }
}
