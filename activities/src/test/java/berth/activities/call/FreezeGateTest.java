package berth.activities.call;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.problem.ProblemCode;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FreezeGateTest {
    private static final Instant SINCE = Instant.parse("2026-01-01T00:00:00Z");

    private final FreezeGate frozen = new FreezeGate(() -> Optional.of(new FreezeState(new ClusterId("c"), SINCE)));

    @Test
    void whatAttachesUndoesOrFencesIsHeldUnlessItWasAskedForSinceTheFreeze() {
        List<StepKind> csiSteps = Stream.of(StepKind.values())
                .filter(kind -> !kind.rpcs().isEmpty())
                .toList();

        assertThat(csiSteps)
                .filteredOn(kind -> frozen.holds(kind, asked(null)).isEmpty())
                .containsExactly(
                        StepKind.VALIDATE,
                        StepKind.CREATE,
                        StepKind.EXPAND,
                        StepKind.MODIFY,
                        StepKind.CREATE_SNAPSHOT,
                        StepKind.NODE_EXPAND);
        assertThat(frozen.holds(StepKind.FENCE_COMMAND, asked(SINCE.minusMillis(1))))
                .isPresent();
        assertThat(frozen.holds(StepKind.FENCE_COMMAND, asked(SINCE))).isEmpty();
        assertThat(new FreezeGate(Optional::empty).holds(StepKind.DELETE, asked(null)))
                .isEmpty();
    }

    @Test
    void aControllerUnpublishThatWasAskedForStillWaitsForItsNodeToReport() {
        FreezeState freeze = new FreezeState(new ClusterId("c"), SINCE);
        FreezeGate gate = new FreezeGate(() -> Optional.of(freeze));
        SendWindow window = asked(SINCE).afterReportOf(new NodeId("n1"));

        freeze.reportedBy(new NodeId("n2"), List.of());
        assertThat(gate.holds(StepKind.CONTROLLER_UNPUBLISH, window).orElseThrow())
                .contains("node n1 to report");

        freeze.reportedBy(new NodeId("n1"), List.of());
        assertThat(gate.holds(StepKind.CONTROLLER_UNPUBLISH, window)).isEmpty();
    }

    @Test
    void aFreezeThatCannotBeReadHoldsToo() {
        FreezeGate blind = new FreezeGate(() -> {
            throw ProblemCode.UNAVAILABLE.refusal("Temporal is away.");
        });

        assertThat(blind.holds(StepKind.DELETE, asked(null)).orElseThrow()).contains("cannot tell");
    }

    private static SendWindow asked(Instant at) {
        return SendWindow.opening(SINCE, Duration.ofSeconds(1)).asked(at);
    }
}
