package berth.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The layout, which Maven cannot hold: it passes dependencies on, and knows no packages. */
class ArchitectureTest {
    private static final JavaClasses BERTH = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/berth/csi/") && !location.contains("/berth/testkit/"))
            .importPackages("berth");

    private static final Set<String> ENTITIES =
            Set.of("volume", "node", "plugin", "owner", "snapshot", "cluster", "freeze", "volumeclass", "schedule");

    /** Each workflow's interface and run, and the code that they share. Their sub-packages are not among these. */
    private static final String[] TEMPORAL_FACING = Stream.concat(
                    ENTITIES.stream(), Stream.of("externalid", "gc", "inquiry", "runtime", "activity", "protocol"))
            .map(name -> "berth.workflows." + name)
            .toArray(String[]::new);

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
    void noPackageIsInACycle() {
        slices().matching("berth.(**)").should().beFreeOfCycles().check(BERTH);
    }

    @Test
    void whatIsReplayedUsesNothingThatIsNot() {
        noClasses()
                .that()
                .resideInAPackage("berth.workflows..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "berth\\.(?!workflows\\.|model\\.).*|java\\.(nio\\.file|net)\\..*|io\\.temporal\\.client\\.WorkflowClient")
                .check(BERTH);
    }

    @Test
    void workflowCodeIsInWorkflowsAlone() {
        noClasses()
                .that()
                .resideOutsideOfPackage("berth.workflows..")
                .should()
                .dependOnClassesThat()
                .haveFullyQualifiedName("io.temporal.workflow.Workflow")
                .check(BERTH);
    }

    @Test
    void rulesAreFreeOfTemporal() {
        noClasses()
                .that()
                .resideInAPackage("berth.workflows.*..")
                .and()
                .resideOutsideOfPackages(TEMPORAL_FACING)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.temporal..", "berth.workflows.runtime")
                .check(BERTH);
    }

    @Test
    void stateIsWrittenOnlyByItsOwnClass() {
        fields().that()
                .areDeclaredInClassesThat()
                .resideInAPackage("berth.workflows..")
                .and()
                .areNotFinal()
                .should()
                .bePrivate()
                .check(BERTH);
    }

    @Test
    void eachWorkflowKeepsToItsOwnPackage() {
        slices().matching("berth.workflows.(*)..")
                .that(DescribedPredicate.describe("hold an entity", slice -> ENTITIES.contains(slice.getNamePart(1))))
                .should()
                .notDependOnEachOther()
                .check(BERTH);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(BERTH.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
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
