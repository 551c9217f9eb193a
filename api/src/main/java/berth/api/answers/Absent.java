package berth.api.answers;

import org.jspecify.annotations.Nullable;

/** The model says "none" with a zero or with empty text. An answer says it by leaving the member out. */
final class Absent {
    private Absent() {}

    static @Nullable Long ifZero(long number) {
        return number == 0 ? null : number;
    }

    static @Nullable String ifEmpty(String text) {
        return text.isEmpty() ? null : text;
    }
}
