package berth.cli.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.os.Programs;
import berth.testkit.stack.Stack;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** {@code berth plugin test} as a user runs it, against drivers that work, fail and lie. */
class PluginTestIT {
    @BeforeAll
    static void start() {
        assumeTrue(Programs.succeeds("unshare", "-m", "true") || "true".equals(System.getenv("CI")), "needs root");
        DriversStack.start();
    }

    @AfterAll
    static void stop() {
        if (DriversStack.get() != null) {
            try (Stack stack = DriversStack.get().stack) {
                assertThat(stack.breaches()).isEmpty();
            }
        }
    }

    @Nested
    @Execution(ExecutionMode.CONCURRENT)
    class Strict extends StrictDriverScenarios {}

    @Nested
    @Execution(ExecutionMode.CONCURRENT)
    class Real extends RealDriverScenarios {}
}
