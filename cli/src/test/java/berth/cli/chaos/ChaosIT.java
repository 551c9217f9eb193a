package berth.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.e2e.Stacks;
import berth.testkit.chaos.ChaosRun;
import berth.testkit.chaos.Tally;
import berth.testkit.stack.Stack;
import org.junit.jupiter.api.Test;

/** The short form of {@code testkit/chaos}: each kind of process is killed, with one fence, drain and reboot. */
class ChaosIT {
    @Test
    void nothingIsViolated() {
        try (Stack stack = Stacks.start()) {
            Tally tally = ChaosRun.run(stack, new ChaosRun.Plan(1, 150, 5, 1, 12, 4), System.out);

            assertThat(tally.violations())
                    .as("violations, with evidence in %s", stack.folder())
                    .isEmpty();
            assertThat(tally.of(Tally.Group.KILLS))
                    .containsOnlyKeys("Temporal", "API", "cluster worker", "node worker");
            assertThat(tally.total(Tally.Group.NODE_OUTAGES)).isEqualTo(3);
            assertThat(tally.of(Tally.Group.CHECKS)).containsKey("write found on the disk");
        }
    }
}
