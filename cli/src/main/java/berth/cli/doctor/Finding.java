package berth.cli.doctor;

import org.jspecify.annotations.Nullable;

/** The result of one check. Whatever is not in order comes with its fix. */
record Finding(
        Verdict verdict,
        String subject,
        String detail,
        @Nullable String fix) {
    enum Verdict {
        OK,
        WARN,
        FAIL
    }

    static Finding ok(String subject, String detail) {
        return new Finding(Verdict.OK, subject, detail, null);
    }

    static Finding warn(String subject, String detail, String fix) {
        return new Finding(Verdict.WARN, subject, detail, fix);
    }

    static Finding fail(String subject, String detail, String fix) {
        return new Finding(Verdict.FAIL, subject, detail, fix);
    }

    String render() {
        String line = "%-5s %s: %s".formatted(verdict, subject, detail.replaceAll("\\p{Cc}+", " "));
        return fix == null ? line : line + "\n      Fix: " + fix;
    }
}
