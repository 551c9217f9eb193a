package berth.workflows.freeze.rules;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.report.RecoveryEntry;
import berth.workflows.freeze.rules.FreezeState.Cause;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FreezeStateTest {
    private static final Instant START = Instant.EPOCH;
    private static final NodeId NODE = new NodeId("n1");

    private final FreezeState freeze = new FreezeState(new ClusterId("default"), START);

    @ParameterizedTest
    @EnumSource(names = {"LOST_RECORDS", "BY_HAND"})
    void oneCauseThatNeedsAnOperatorIsEnough(Cause cause) {
        freeze.add(Cause.OLDER_RECORDS, "The records are older.");
        assertThat(freeze.thawsByItself()).isTrue();

        freeze.add(cause, "There is more.");

        assertThat(freeze.thawsByItself()).isFalse();
        assertThat(freeze.reason()).contains("The records are older.", "There is more.", "berth cluster thaw");
    }

    @Test
    void theReasonTellsAnUncheckedFreezeFromOneThatAwaitsNothing() {
        assertThat(freeze.reason()).contains("No cluster worker has checked");

        assertThat(freeze.awaits(List.of())).isTrue();

        assertThat(freeze.reason()).doesNotContain("No cluster worker has checked");
        assertThat(freeze.awaits(List.of())).isFalse();
    }

    @Test
    void afterAnotherRestoreEachNodeReportsAgainAndNoEntryIsListedTwice() {
        freeze.reportedBy(NODE, entries(2));

        FreezeState next = freeze.again(START.plusSeconds(60));

        assertThat(next.hasReported(NODE)).isFalse();
        next.reportedBy(NODE, entries(3));
        assertThat(next.hasReported(NODE)).isTrue();
        assertThat(next.entries()).isEqualTo(entries(3));
    }

    @Test
    void whatDoesNotFitIsCounted() {
        freeze.reportedBy(NODE, entries(2005));
        freeze.awaits(IntStream.range(0, 23).mapToObj(i -> "Node n" + i + ".").toList());

        assertThat(freeze.entries()).hasSize(2000);
        assertThat(freeze.omitted()).isEqualTo(5);
        assertThat(freeze.reason()).contains("Node n19. And 3 more.");
    }

    private static List<RecoveryEntry> entries(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new RecoveryEntry(RecoveryEntry.Kind.ADOPTED, NODE, null, "Attachment a" + i))
                .toList();
    }
}
