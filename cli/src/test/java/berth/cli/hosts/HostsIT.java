package berth.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.stack.Stack;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.ResourceLockTarget;

/** Container engines, {@code berth run}, systemd's unit and the examples, side by side on one {@link HostsStack}. */
class HostsIT {
    @BeforeAll
    static void start() throws Exception {
        HostsStack.start();
    }

    @AfterAll
    static void stop() {
        try (Stack stack = HostsStack.get().stack) {
            assertThat(stack.breaches()).isEmpty();
        }
    }

    @Nested
    @Execution(ExecutionMode.CONCURRENT)
    class Run extends RunScenarios {}

    @Nested
    @Execution(ExecutionMode.CONCURRENT)
    class Docker extends DockerScenarios {}

    @Nested
    @Execution(ExecutionMode.CONCURRENT)
    class Engine extends DockerEngineScenarios {}

    @Nested
    @Execution(ExecutionMode.CONCURRENT)
    @ResourceLock(value = "examples", target = ResourceLockTarget.CHILDREN)
    class Examples extends ExampleScenarios {}
}
