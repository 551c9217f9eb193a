package berth.workflows.volume.state;

import static org.assertj.core.api.Assertions.assertThat;

import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls lost, late and repeated, with drains, fences, reboots, leases, drift and terminations on top. */
class SimulationTest {
    private static final long SCHEDULES = Long.getLong("schedules", 5000);

    @Test
    void neverTwoWritersAlwaysInOrderAlwaysWithAReasonAndNothingLeft() {
        assertThat(failures(new Planner()).findFirst()).isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void catchesAPlannerThatIsBrokenOnPurpose(String flaw, Planner planner, String symptom) {
        assertThat(failures(planner)
                        .filter(failure -> failure.contains(symptom))
                        .findFirst())
                .as(flaw)
                .isPresent();
    }

    static Stream<Arguments> catchesAPlannerThatIsBrokenOnPurpose() {
        return Stream.of(
                Arguments.of(
                        "does not wait for late calls",
                        new Planner() {
                            @Override
                            Optional<Blocker> hold(VolumeState state, Task task, Instant now) {
                                return super.hold(state, task, now)
                                        .filter(hold ->
                                                hold.waitingFor() != WaitingFor.EARLIER_CALL || hold.until() == null);
                            }
                        },
                        "two writers"),
                Arguments.of(
                        "detaches before it has unstaged",
                        rewriting(task -> task.kind() == StepKind.UNPUBLISH_AND_UNSTAGE
                                        && task.lane().controller.needsUndo()
                                ? new Task(StepKind.CONTROLLER_UNPUBLISH, task.lane(), null)
                                : task),
                        "out of order"),
                Arguments.of(
                        "does not stage again after a reboot",
                        rewriting(task -> task.kind() == StepKind.STAGE_AND_PUBLISH && task.attachment().everReady
                                ? new Task(StepKind.PUBLISH, task.lane(), task.attachment())
                                : task),
                        "out of order"),
                Arguments.of(
                        "undoes only what it is sure was done",
                        rewriting(task -> task.kind() == StepKind.CONTROLLER_UNPUBLISH
                                        && !task.lane().controller.done()
                                ? null
                                : task),
                        "stuck"));
    }

    private static Planner rewriting(UnaryOperator<Task> rewrite) {
        return new Planner() {
            @Override
            List<Task> owedOn(VolumeState state, NodePlacement lane) {
                return super.owedOn(state, lane).stream()
                        .map(rewrite)
                        .filter(Objects::nonNull)
                        .toList();
            }
        };
    }

    private static Stream<String> failures(Planner planner) {
        return LongStream.range(Long.getLong("firstSeed", 0), SCHEDULES)
                .mapToObj(seed -> {
                    try {
                        new Simulation(seed, planner).run();
                        return null;
                    } catch (AssertionError broken) {
                        return "seed " + seed + ": " + broken.getMessage();
                    }
                })
                .filter(Objects::nonNull);
    }
}
