package berth.api.mapping;

import berth.model.csi.CallError;
import berth.model.id.Id;
import berth.model.rest.common.CallErrorJson;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values that a body or an answer may leave out. */
final class OptionalFields {
    private OptionalFields() {}

    static <T, R> @Nullable R ifPresent(@Nullable T value, Function<T, R> convert) {
        return value == null ? null : convert.apply(value);
    }

    static @Nullable String text(@Nullable Id id) {
        return ifPresent(id, Id::value);
    }

    static @Nullable Long unlessZero(long number) {
        return number == 0 ? null : number;
    }

    static @Nullable String unlessEmpty(String text) {
        return text.isEmpty() ? null : text;
    }

    static @Nullable CallErrorJson error(@Nullable CallError error) {
        return ifPresent(
                error, call -> new CallErrorJson(call.rpc(), call.code().name(), call.message(), call.at()));
    }

    static @Nullable Map<String, String> unlessEmpty(Map<String, String> entries) {
        return entries.isEmpty() ? null : entries;
    }
}
