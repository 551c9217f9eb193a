package berth.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The arrows between modules that Maven cannot hold, since it passes dependencies on. */
class ArchitectureTest {
    private static final JavaClasses BERTH = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/berth/csi/") && !location.contains("/berth/testkit/"))
            .importPackages("berth");

    @Test
    void modelNeedsOnlyTheJdkAndAnnotations() {
        classes()
                .that()
                .resideInAPackage("berth.model..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "berth.model..", "java..", "javax..", "com.fasterxml.jackson.annotation", "org.jspecify..")
                .check(BERTH);
    }

    @Test
    void whatIsReplayedReadsNoClockAndNoRandomness() {
        noClasses()
                .that()
                .resideInAnyPackage("berth.model..", "berth.workflows..")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(Clock.class, "systemUTC")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .check(BERTH);
    }

    @Test
    void activitiesAndTheApiKnowWorkflowsByTheirInterfacesAlone() {
        noClasses()
                .that()
                .resideInAnyPackage("berth.activities..", "berth.api..", "berth.temporal..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("berth\\.workflows\\.(runtime\\..*|.*Run)")
                .check(BERTH);
    }

    @Test
    void theBuiltInDriverSharesNoCodeWithTheOrchestrator() {
        noClasses()
                .that()
                .resideInAPackage("berth.localcsi..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("berth\\.(?!localcsi\\.|csi\\.).*")
                .check(BERTH);
    }

    @Test
    void clientsSpeakRestAlone() {
        noClasses()
                .that()
                .resideInAPackage("berth.client..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("berth.api..", "berth.workflows..", "io.temporal..", "io.grpc..")
                .check(BERTH);
    }
}
