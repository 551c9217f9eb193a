package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.stack.Stack;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * berth as its users meet it: real processes, a real Temporal server and a driver that judges every call. The groups
 * run side by side on a {@link SharedStack}, the slowest first. One group: {@code -Dit.test='EndToEndIT$Fencing'}.
 */
@Tag("alone")
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class EndToEndIT {
    @BeforeAll
    static void start() {
        SharedStack.start();
    }

    @AfterAll
    static void stop() {
        try (Stack stack = SharedStack.get().stack) {
            Scenarios.keepingEvidence(stack, () -> assertThat(stack.breaches()).isEmpty());
        }
    }

    @Nested
    @Order(0)
    @Execution(ExecutionMode.CONCURRENT)
    class Recovery extends RecoveryScenarios {}

    @Nested
    @Order(1)
    @Execution(ExecutionMode.CONCURRENT)
    class AutomaticFencing extends AutoFenceScenarios {}

    @Nested
    @Order(2)
    @Execution(ExecutionMode.CONCURRENT)
    class Outages extends OutageScenarios {}

    @Nested
    @Order(3)
    @Execution(ExecutionMode.CONCURRENT)
    class LostWorkflows extends LostWorkflowScenarios {}

    @Nested
    @Order(4)
    @Execution(ExecutionMode.CONCURRENT)
    class Fencing extends FenceScenarios {}

    @Nested
    @Order(5)
    @Execution(ExecutionMode.CONCURRENT)
    class Hosts extends HostScenarios {}

    @Nested
    @Order(6)
    @Execution(ExecutionMode.CONCURRENT)
    class Audit extends AuditScenarios {}

    @Nested
    @Order(7)
    @Execution(ExecutionMode.CONCURRENT)
    class Identity extends IdentityScenarios {}

    @Nested
    @Order(8)
    @Execution(ExecutionMode.CONCURRENT)
    class HangUps extends HangUpScenarios {}

    @Nested
    @Order(9)
    @Execution(ExecutionMode.CONCURRENT)
    class ClusterWorkers extends ClusterWorkerScenarios {}

    @Nested
    @Order(10)
    @Execution(ExecutionMode.CONCURRENT)
    class DataFolders extends DataFolderScenarios {}

    @Nested
    @Order(11)
    @Execution(ExecutionMode.CONCURRENT)
    class HandOver extends HandOverScenarios {}

    @Nested
    @Order(12)
    @Execution(ExecutionMode.CONCURRENT)
    class StuckWork extends StuckWorkScenarios {}

    @Nested
    @Order(13)
    @Execution(ExecutionMode.CONCURRENT)
    class Mounts extends MountScenarios {}

    @Nested
    @Order(14)
    @Execution(ExecutionMode.CONCURRENT)
    class BusyVolumes extends WorkloadScenarios {}

    @Nested
    @Order(15)
    @Execution(ExecutionMode.CONCURRENT)
    class LifeCycle extends LifeCycleScenarios {}

    @Nested
    @Order(16)
    @Execution(ExecutionMode.CONCURRENT)
    class Access extends AccessScenarios {}

    @Nested
    @Order(17)
    @Execution(ExecutionMode.CONCURRENT)
    class Changes extends ChangeScenarios {}

    @Nested
    @Order(18)
    @Execution(ExecutionMode.CONCURRENT)
    class Safeguards extends SafeguardScenarios {}

    @Nested
    @Order(19)
    @Execution(ExecutionMode.CONCURRENT)
    class Secrets extends SecretScenarios {}

    @Nested
    @Order(20)
    @Execution(ExecutionMode.CONCURRENT)
    class Versions extends VersionScenarios {}

    @Nested
    @Order(21)
    @Execution(ExecutionMode.CONCURRENT)
    class Settings extends SettingsScenarios {}

    @Nested
    @Order(3)
    @Execution(ExecutionMode.CONCURRENT)
    class Load extends LoadScenarios {}

    @Nested
    @Order(1)
    @Execution(ExecutionMode.CONCURRENT)
    class Upkeep extends UpkeepScenarios {}

    @Nested
    @Order(10)
    @Execution(ExecutionMode.CONCURRENT)
    class Timeline extends TimelineScenarios {}
}
