package berth.activities.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.activities.call.FreezeGate;
import berth.activities.testing.ActivityFixture;
import berth.model.csi.Code;
import berth.model.id.NodeId;
import berth.workflows.activity.FenceActivities;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FenceCommandTest extends ActivityFixture {
    private static final Duration AMPLE = Duration.ofMinutes(1);

    @Test
    void itIsToldItsClusterAndNodeAndItsArgumentsStayText() {
        Path out = folder.resolve("out");

        Reply.Fenced reply =
                fence(AMPLE, "sh", "-c", "echo $BERTH_CLUSTER $BERTH_NODE \"$1\" >\"$0\"", out.toString(), "$(id); *");

        assertThat(reply.byCommand()).isTrue();
        assertThat(out).hasContent("test n1 $(id); *");
    }

    @Test
    void aFailureHasItsExitCodeAndOnlyItsLastWords() {
        StepFailure report = reportOf(() -> fence(AMPLE, "sh", "-c", "seq 100000; echo no route >&2; exit 73"));

        assertThat(report.error().message())
                .startsWith("it exited with 73: ")
                .endsWith("no route")
                .hasSizeLessThan(400);
    }

    @Test
    void oneThatOutlastsTheTimeoutFails() {
        assertThat(reportOf(() -> fence(Duration.ofMillis(100), "sleep", "600"))
                        .error()
                        .code())
                .isEqualTo(Code.DEADLINE_EXCEEDED);
    }

    @Test
    void aWorkerWithoutTheClustersCommandFencesNothing() {
        assertThat(reportOf(() -> fence(AMPLE)).error().message()).contains("has no --fence-command");
    }

    private Reply.Fenced fence(Duration timeout, String... command) {
        return stub(
                        FenceActivities.class,
                        new FenceCommand(List.of(command), timeout, () -> true, new FreezeGate(Optional::empty)))
                .runFenceCommand(new Call.AboutNode(window(), CLUSTER, new NodeId("n1")));
    }
}
