package berth.workflows.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.StepKind;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.plan.Task;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls and Signals lost, late and repeated, with drains, fences, reboots, leases, drift and terminations on top. */
class SimulationTest {
    private static final long SCHEDULES = Long.getLong("schedules", 1000);

    @ParameterizedTest
    @EnumSource
    void neverTwoWritersAlwaysInOrderAlwaysWithAReasonAndNothingLeft(Deployment deployment) {
        assertThat(failures(seed -> new Simulation(seed, new Planner(), deployment))
                        .findFirst())
                .isEmpty();
    }

    @Test
    void catchesRulesThatDropASignalThatFailed() {
        assertThat(failures(seed -> new Simulation(seed, new Planner(), Deployment.OLDER_RULES)
                                .losingSignalsUnderAnyRules())
                        .filter(failure -> failure.contains("leaked"))
                        .findFirst())
                .isPresent();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void catchesAPlannerThatIsBrokenOnPurpose(String flaw, Planner planner, String symptom) {
        assertThat(failures(seed -> new Simulation(seed, planner, Deployment.LATEST_RULES))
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
                            public Optional<Blocker> blocker(Task task, Instant now) {
                                return super.blocker(task, now)
                                        .filter(why ->
                                                why.waitingFor() != WaitingFor.EARLIER_CALL || why.until() == null);
                            }
                        },
                        "two writers"),
                Arguments.of(
                        "detaches before it has unstaged",
                        rewriting(task -> task.kind() == StepKind.UNPUBLISH_AND_UNSTAGE
                                        && task.placement().controller().needsUndo()
                                ? instead(task, StepKind.CONTROLLER_UNPUBLISH, null)
                                : task),
                        "out of order"),
                Arguments.of(
                        "does not stage again after a reboot",
                        rewriting(task -> task.kind() == StepKind.STAGE_AND_PUBLISH
                                        && task.attachment().everReady()
                                ? instead(task, StepKind.PUBLISH, task.attachment())
                                : task),
                        "out of order"),
                Arguments.of(
                        "undoes only what it is sure was done",
                        rewriting(task -> task.kind() == StepKind.CONTROLLER_UNPUBLISH
                                        && !task.placement().controller().done()
                                ? null
                                : task),
                        "stuck"));
    }

    private static Task instead(Task task, StepKind kind, Attachment attachment) {
        return new Task(Planner.rule(kind).orElseThrow(), task.state(), task.placement(), attachment);
    }

    private static Planner rewriting(UnaryOperator<Task> rewrite) {
        return new Planner() {
            @Override
            public List<Task> owedOn(VolumeState state, NodePlacement placement) {
                return super.owedOn(state, placement).stream()
                        .map(rewrite)
                        .filter(Objects::nonNull)
                        .toList();
            }
        };
    }

    private static Stream<String> failures(Function<Long, Simulation> simulation) {
        return LongStream.range(Long.getLong("firstSeed", 0), SCHEDULES)
                .mapToObj(seed -> {
                    try {
                        simulation.apply(seed).run();
                        return null;
                    } catch (AssertionError broken) {
                        return "seed " + seed + ": " + broken.getMessage();
                    }
                })
                .filter(Objects::nonNull);
    }
}
