package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.TestVolume;
import io.grpc.Status.Code;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class HandOverScenarios extends Scenarios {
    private static final String QUEUE = "'queue':true";

    private final StrictDriver disk = SharedStack.get().disk;

    @Test
    void theQueueIsServedInOrderOfArrival() {
        TestVolume db = created();
        db.attach("holder", "n1");
        assertThat(db.putAttachment("pushy", "n2", "").expect(409).text("detail"))
                .contains("holder", "n1");
        // Against the order of the names, which a sorted map would follow.
        db.beginAttach("z", "n2", QUEUE);
        db.beginAttach("y", "n1", QUEUE);
        db.beginAttach("x", "n2", QUEUE);

        db.detach("holder");
        for (String next : List.of("z", "y", "x")) {
            db.awaitAttached(next);
            assertThat(api().get(db.route()).list("attachments"))
                    .filteredOn(attachment -> attachment.path("state").asText().equals("attached"))
                    .hasSize(1);
            db.detach(next);
        }

        assertSteps(db, up("n1"), down("n1"), up("n2"), down("n2"), up("n1"), down("n1"), up("n2"), down("n2"));
    }

    @Test
    void theNextInLineWaitsForTheHoldersLastUndo() {
        TestVolume db = created();
        db.attach("old", "n1");
        Fault lastUndo = disk.on(Rpc.CONTROLLER_UNPUBLISH).of(db.id()).fail(Code.UNAVAILABLE);
        db.beginDetach("old");
        db.beginAttach("new", "n2");
        lastUndo.awaitHits(lastUndo.hits() + 2);

        assertThat(db.await("new", "waitingFor", "volume").text("reason")).contains("old");
        assertThat(db.changes()).noneMatch(call -> call.host().equals("n2"));
        lastUndo.lift();
        db.awaitAttached("new");
    }

    @Test
    void aLateDeleteWithAnOldUidSparesTheNewAttachment() {
        TestVolume db = created();
        db.attach("app", "n1");
        String old = api().get(db.route("app")).text("uid");
        db.detach("app");
        db.attach("app", "n2");

        api().delete(db.route("app") + "?uid=" + old).expect(200);

        // A later request through the same workflow shows that the DELETE has been dealt with.
        db.putAttachment("other", "n1", "").expect(409);
        assertSteps(db, up("n1"), down("n1"), up("n2"));
    }

    @Test
    void releasingAnOwnerEndsItsQueuedAttachmentsToo() {
        String owner = unique("job");
        TestVolume held = created();
        TestVolume wanted = created();
        held.attach("app", "n1", "'owner':'" + owner + "'");
        wanted.attach("other", "n2");
        wanted.beginAttach("app", "n1", QUEUE, "'owner':'" + owner + "'");

        api().delete("/owners/" + owner + TestVolume.UNTIL_DONE).expect(200);

        api().get(held.route("app")).expect(404);
        wanted.detach("other");
        assertSteps(held, up("n1"), down("n1"));
        assertSteps(wanted, up("n2"), down("n2"));
        held.attach("app", "n1", "'owner':'" + owner + "'");
    }

    @Test
    void aLeaseThatRunsOutHandsTheVolumeOverAfterItsGrace() {
        String owner = unique("job");
        TestVolume db = created();
        db.attach("leader", "n1", "'owner':'" + owner + "'");
        db.beginAttach("standby", "n2", QUEUE);
        Instant renewed = Instant.now();

        api().put("/owners/" + owner, "{'lease':'5s'}").expect(200);

        db.awaitAttached("standby");
        assertSteps(db, up("n1"), down("n1"), up("n2"));
        assertThat(db.calls(Rpc.NODE_UNPUBLISH).get(0).arrivedAt()).isAfter(renewed.plusSeconds(5 + 10));
    }
}
