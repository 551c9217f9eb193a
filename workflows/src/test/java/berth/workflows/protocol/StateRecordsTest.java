package berth.workflows.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.VolumeId;
import berth.workflows.VolumeSamples;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.owner.rules.OwnerState;
import com.fasterxml.jackson.databind.JsonNode;
import io.temporal.api.common.v1.Memo;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.common.converter.RawValue;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StateRecordsTest {
    @Test
    void patchesLeadFromTheLastSnapshotToTheNewestState() {
        Random random = new Random(7);
        OwnerState owner = owner(40);
        JsonNode marked = Payloads.JSON.valueToTree(owner);
        Deque<HistoryEvent> newestFirst =
                new ArrayDeque<>(List.of(marker(StateRecords.snapshotMarker(marked, List.of()))));
        for (int i = 0; i < 200; i++) {
            if (random.nextBoolean()) {
                owner.left("uid-" + random.nextInt(40 + i));
            } else {
                owner.claim(claim(40 + i));
            }
            JsonNode next = Payloads.JSON.valueToTree(owner);
            newestFirst.addFirst(marker(StateRecords.patchMarker(marked, next, List.of())));
            marked = next;

            assertThat(newest(newestFirst)).isEqualTo(next);
            if (random.nextInt(5) == 0) {
                newestFirst.addFirst(memoWrite(owner));
            }
        }
    }

    @Test
    void aMemoThatMysqlCouldNotHoldLeavesTheStateToTheHistory() {
        OwnerState owner = owner(1000);
        Memo memo = memo(owner);
        HistoryEvent.Builder start = HistoryEvent.newBuilder();
        start.getWorkflowExecutionStartedEventAttributesBuilder()
                .setMemo(memo)
                .setInput(Payloads.CONVERTER
                        .toPayloads(new Start<>(owner, true, null))
                        .orElseThrow());

        assertThat(memo.getSerializedSize()).isLessThan(200);
        assertThat(StateRecords.mayLag(memo, false)).isTrue();
        assertThat(newest(List.of(memoWrite(owner), start.build()))).isEqualTo(Payloads.JSON.valueToTree(owner));
    }

    @Test
    void aRequestFromTheFirstReleaseEndsAllLag() {
        OwnerState owner = owner(1000);
        owner.askedBy(new Stamp("old", VolumeSamples.START));

        assertThat(StateRecords.mayLag(memo(owner), true)).isFalse();
    }

    private static OwnerState owner(int claims) {
        OwnerState owner = new OwnerState(VolumeSamples.CLUSTER, new OwnerName("job"));
        owner.askedBy(new Stamp("test", VolumeSamples.START, "api", false));
        IntStream.range(0, claims).forEach(i -> owner.claim(claim(i)));
        return owner;
    }

    private static OwnerClaim claim(int number) {
        return new OwnerClaim(
                "uid-" + number, new VolumeId("volume-" + number), new AttachmentName("a"), new NodeId("n1"));
    }

    private static JsonNode newest(Collection<HistoryEvent> newestFirst) {
        return Payloads.CONVERTER.fromPayload(
                StateRecords.newest(newestFirst.iterator()).orElseThrow(), JsonNode.class, JsonNode.class);
    }

    private static Memo memo(OwnerState owner) {
        Memo.Builder memo = Memo.newBuilder();
        StateRecords.memo(owner, owner.memoLag())
                .forEach((key, value) ->
                        memo.putFields(key, Payloads.CONVERTER.toPayload(value).orElseThrow()));
        return memo.build();
    }

    private static HistoryEvent memoWrite(OwnerState owner) {
        HistoryEvent.Builder event = HistoryEvent.newBuilder();
        event.getWorkflowPropertiesModifiedEventAttributesBuilder().setUpsertedMemo(memo(owner));
        return event.build();
    }

    private static HistoryEvent marker(RawValue value) {
        HistoryEvent.Builder event = HistoryEvent.newBuilder();
        event.getMarkerRecordedEventAttributesBuilder()
                .setMarkerName("SideEffect")
                .putDetails("data", Payloads.CONVERTER.toPayloads(value).orElseThrow());
        return event.build();
    }
}
