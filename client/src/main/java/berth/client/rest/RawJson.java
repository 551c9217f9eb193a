package berth.client.rest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** A JSON value as it was received, with the fields that this client's records do not have. */
public record RawJson(String text) {
    public static RawJson of(Object value) {
        return new RawJson(ClientJson.compact(value));
    }

    /** This object with the fields of {@code patch} laid over it. Objects are merged, and other values replaced. */
    public RawJson patchedWith(Object patch) {
        return of(merge(fields(), of(patch).fields()));
    }

    public RawJson without(String field) {
        Map<String, Object> rest = new LinkedHashMap<>(fields());
        rest.remove(field);
        return of(rest);
    }

    /** The default would print the secrets of a request. */
    @Override
    public String toString() {
        return "RawJson[" + text.length() + " characters]";
    }

    private Map<String, Object> fields() {
        try {
            return ClientJson.readMap(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Object merge(Object base, Object patch) {
        if (!(base instanceof Map<?, ?> old && patch instanceof Map<?, ?> changes)) {
            return patch;
        }
        Map<Object, Object> merged = new LinkedHashMap<>(old);
        changes.forEach((field, value) -> merged.merge(field, value, RawJson::merge));
        return merged;
    }
}
