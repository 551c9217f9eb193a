package berth.activities.controller;

import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.ListVolumesResponse;
import io.grpc.Status;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class VolumeListingTest {
    @Test
    void tokensThatNeverEndStopAtThePageThatAddsNothing() {
        AtomicInteger calls = new AtomicInteger();
        VolumeListing listing =
                VolumeListing.read(request -> page("t" + calls.incrementAndGet(), entry("a"), entry("b")));
        assertThat(listing.entries()).containsOnlyKeys("a", "b");
        assertThat(calls).hasValue(2);
        assertThat(listing.incompleteBecause()).isPresent();
    }

    @Test
    void aStaleTokenStartsTheListingOver() {
        AtomicBoolean stale = new AtomicBoolean(true);
        VolumeListing listing = VolumeListing.read(request -> {
            if (request.getStartingToken().isEmpty()) {
                return page("more", entry("a"));
            }
            if (stale.getAndSet(false)) {
                throw Status.ABORTED.asRuntimeException();
            }
            return page("", entry("b"));
        });
        assertThat(listing.entries()).containsOnlyKeys("a", "b");
        assertThat(listing.incompleteBecause()).isEmpty();
    }

    @Test
    void anEntryThatComesTwiceHasTheNodesOfBoth() {
        VolumeListing listing = VolumeListing.read(request ->
                request.getStartingToken().isEmpty() ? page("more", entry("a", "i-1")) : page("", entry("a", "i-2")));
        assertThat(listing.entries().get("a").getStatus().getPublishedNodeIdsList())
                .containsExactly("i-1", "i-2");
    }

    private static ListVolumesResponse page(String next, ListVolumesResponse.Entry... entries) {
        return ListVolumesResponse.newBuilder()
                .setNextToken(next)
                .addAllEntries(List.of(entries))
                .build();
    }

    private static ListVolumesResponse.Entry entry(String id, String... nodes) {
        ListVolumesResponse.Entry.Builder entry = ListVolumesResponse.Entry.newBuilder();
        entry.getVolumeBuilder().setVolumeId(id);
        entry.getStatusBuilder().addAllPublishedNodeIds(List.of(nodes));
        return entry.build();
    }
}
