package berth.client.plugin.test;

import berth.model.text.Kebab;
import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;

/** What one check found, and what to do about it. */
record Verdict(Result result, String detail, @Nullable Advice advice) {
    enum Result {
        PASSED,
        /** The driver answered OK, and the effect could not be seen from here. */
        UNVERIFIED,
        SKIPPED,
        FAILED;

        @JsonValue
        @Override
        public String toString() {
            return Kebab.of(this);
        }
    }

    static Verdict passed(String detail) {
        return new Verdict(Result.PASSED, detail, null);
    }

    static Verdict unverified(String detail) {
        return new Verdict(Result.UNVERIFIED, detail, null);
    }

    static Verdict skipped(String detail) {
        return new Verdict(Result.SKIPPED, detail, null);
    }

    static Verdict failed(String detail, Advice advice) {
        return new Verdict(Result.FAILED, detail, advice);
    }

    Verdict with(@Nullable Advice given) {
        return new Verdict(result, detail, given);
    }
}
