package berth.workflows.owner.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.workflows.Outboxes;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.entity.Rules;
import berth.workflows.message.ClaimCheck;
import berth.workflows.message.Message;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.step.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OwnerStateTest {
    private final OwnerState owner = new OwnerState(VolumeSamples.CLUSTER, new OwnerName("job"));

    @BeforeEach
    void holdOneUnderALease() {
        claim("first");
        owner.renew(Duration.ofSeconds(5), at(0));
    }

    @Test
    void aLeaseEndsTenSecondsAfterItRunsOut() {
        assertThat(releasedAt(5)).isEmpty();
        assertThat(releasedAt(14)).isEmpty();
        assertThat(releasedAt(15)).containsExactly("first");
    }

    @Test
    void anOutageBeforeOrDuringTheGraceReleasesNothing() {
        assertThat(releasedAt(1000)).isEmpty();
        assertThat(releasedAt(2000)).isEmpty();
        owner.renew(null, at(2009));
        assertThat(releasedAt(2010)).isEmpty();
    }

    @Test
    void aClaimUnderAReusedNameIsNotLetGoWithTheOldOnes() {
        owner.release(new Stamp("test", at(1)));
        Outboxes.deliverAll(owner);
        claim("second");
        owner.remind(null);
        assertThat(releasedAt(2)).containsExactly("first");
        owner.left("first");
        assertThat(owner.releasedSince(at(1))).isTrue();
        assertThat(owner.view().state()).isEqualTo(OwnerView.State.ACTIVE);
    }

    @Test
    void aRenewalThatADeleteOvertookIsRefused() {
        owner.release(new Stamp("test", at(2)));
        assertThatThrownBy(() -> owner.check(new Stamp("test", at(1)), at(3))).hasMessageContaining("overtook");
    }

    @Test
    void aFreezeHoldsALeaseAndAWholeGraceFollowsTheThaw() {
        owner.follow(Rules.LATEST);
        releasedAt(5);
        assertThat(checkFreezeAt(15, true)).isEmpty();
        assertThat(owner.view().reason()).contains("frozen");
        assertThat(checkFreezeAt(25, false)).isEmpty();
        assertThat(checkFreezeAt(35, false)).containsExactly("first");
    }

    @Test
    void aLeaseThatIsOlderThanAnAdoptedClaimWaitsForItsNextRenewal() {
        owner.adopt(new OwnerClaim("newer", VolumeSamples.DB, new AttachmentName("newer"), new NodeId("n1")), at(1));
        assertThat(Stream.of(5, 15, 25).flatMap(second -> releasedAt(second).stream()))
                .isEmpty();

        owner.renew(null, at(30));
        releasedAt(35);
        assertThat(releasedAt(45)).containsExactly("first", "newer");
    }

    @Test
    void aClaimWhoseAttachWasSentAgainIsDroppedUnlessItsVolumeOrAHostHasIt() {
        owner.follow(Rules.LATEST);
        owner.renew(Duration.ofHours(1), at(0));
        List<OwnerClaim> tries = Stream.of("lost", "adopted", "landed")
                .map(uid -> new OwnerClaim(uid, VolumeSamples.DB, new AttachmentName("a"), new NodeId("n1")))
                .toList();
        tries.forEach(claim -> owner.claimAhead(claim, at(1)));
        assertThat(owner.begin(at(12))).as("while an attach can still arrive").isEmpty();

        Step check = owner.begin(at(17)).orElseThrow();
        owner.adopt(tries.get(1), at(0));
        owner.succeeded(check, new ClaimCheck.Unheld(List.of("lost", "adopted")), at(17));

        assertThat(owner.view().attachments())
                .extracting(OwnerClaim::uid)
                .containsExactly("first", "adopted", "landed");
    }

    @Test
    void releasesForOneVolumeShareSignals() {
        owner.follow(Rules.LATEST);
        IntStream.range(1, 250).forEach(i -> claim("a" + i));
        owner.release(new Stamp("test", at(1)));

        assertThat(owner.outbox().takeDue(at(1), owner.rules()).values())
                .singleElement()
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .hasSize(200);
        owner.outbox().done(WorkflowIds.volume(VolumeSamples.CLUSTER, VolumeSamples.DB));
        assertThat(Outboxes.deliverAll(owner)).hasSize(50);
    }

    private List<String> checkFreezeAt(int second, boolean frozen) {
        assertThat(releasedAt(second)).isEmpty();
        owner.succeeded(owner.begin(at(second)).orElseThrow(), new Reply.Frozen(frozen), at(second));
        return releasedAt(second);
    }

    private void claim(String uid) {
        owner.claim(new OwnerClaim(uid, VolumeSamples.DB, new AttachmentName(uid), new NodeId("n1")));
    }

    private List<String> releasedAt(int second) {
        owner.settle(at(second));
        return Outboxes.deliverAll(owner).stream()
                .map(message -> ((Message.Release) message).claim().uid())
                .toList();
    }

    private static Instant at(int second) {
        return VolumeSamples.START.plusSeconds(second);
    }
}
