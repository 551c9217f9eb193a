package berth.cli.doctor;

import org.jspecify.annotations.Nullable;

/** The result of one check. A warning or a failure comes with its fix. */
record CheckResult(
        Verdict verdict,
        String subject,
        String detail,
        @Nullable String fix) {
    enum Verdict {
        OK,
        WARN,
        FAIL
    }

    static CheckResult ok(String subject, String detail) {
        return new CheckResult(Verdict.OK, subject, detail, null);
    }

    static CheckResult warn(String subject, String detail, String fix) {
        return new CheckResult(Verdict.WARN, subject, detail, fix);
    }

    static CheckResult fail(String subject, String detail, String fix) {
        return new CheckResult(Verdict.FAIL, subject, detail, fix);
    }

    String render() {
        String line = "%-5s %s: %s".formatted(verdict, subject, detail.replaceAll("\\p{Cc}+", " "));
        return fix == null ? line : line + "\n      Fix: " + fix;
    }
}
