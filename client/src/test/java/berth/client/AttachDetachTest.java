package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.client.CannedApi.Outcome;
import berth.client.CannedApi.Reply;
import berth.client.CannedApi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AttachDetachTest {
    private static final String ON_N1 = "/volumes/db/attachments/n1";
    private static final String SHARED = "{attachments: [{name: 'a', uid: 'u1', node: 'n1', state: 'attached'},"
            + " {name: 'b', uid: 'u2', node: 'n2', state: 'attaching'}]}";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    @Test
    void attachPrintsThePathAndNothingElse() {
        api.on("PUT " + ON_N1, 200, "{state: 'attached', path: '/mnt/db'}");
        Outcome outcome = api.run("attach db --node n1 --read-only --queue --owner job --timeout 1.5m"
                + " --access-mode multi-node-reader-only --access-type block");
        assertThat(outcome).isEqualTo(new Outcome(0, "/mnt/db\n", ""));
        assertThat(json(api.changes().get(0).body())).isEqualTo(json("""
                {node: 'n1', readOnly: true, queue: true, owner: 'job', timeout: '90s',
                 accessMode: 'multi-node-reader-only', accessType: 'block'}"""));
    }

    @Test
    void progressComesWhileTheOneRequestWaits() {
        api.on("GET " + ON_N1, 200, "{state: 'attaching', step: 'NodeStageVolume', attempts: 3, reason: 'Busy.'}");
        api.on("PUT " + ON_N1, () -> {
            await().until(() -> api.err.toString().contains("Busy."));
            return new Reply(200, "{\"state\": \"attached\", \"path\": \"/mnt/db\"}");
        });
        assertThat(api.run("attach db --node n1"))
                .isEqualTo(new Outcome(0, "/mnt/db\n", "db: attaching, NodeStageVolume, attempt 3\ndb: Busy.\n"));
        assertThat(api.changes()).hasSize(1);
    }

    @Test
    void anUnfinishedAttachExitsWithThreeAndNoPath() {
        api.on("PUT " + ON_N1, 202, "{state: 'attaching', reason: 'Held by a on n2.'}");
        assertThat(api.run("attach db --node n1"))
                .isEqualTo(new Outcome(3, "", "db is still attaching, and the work goes on. Held by a on n2.\n"));
        Outcome asJson = api.run("attach db --node n1 --json");
        assertThat(asJson.exit()).isEqualTo(3);
        assertThat(json(asJson.out()).path("state").asText()).isEqualTo("attaching");
    }

    @Test
    void aFailedAttachGivesTheDriversWords() {
        api.on("PUT " + ON_N1, 422, """
                {code: 'attach-failed', detail: 'It failed.',
                 attachment: {lastError: {rpc: 'NodeStageVolume', code: 'INTERNAL', message: 'bad superblock'}}}""");
        assertThat(api.run("attach db --node n1"))
                .isEqualTo(new Outcome(
                        1, "", "berth: It failed.\nThe last error was NodeStageVolume INTERNAL: bad superblock\n"));
        assertThat(json(api.run("attach db --node n1 --json").out())
                        .path("code")
                        .asText())
                .isEqualTo("attach-failed");
    }

    @Test
    void anAttachThatWasWithdrawnIsNoSuccess() {
        api.on("PUT " + ON_N1, 200, "{state: 'detached'}");
        Outcome outcome = api.run("attach db --node n1");
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void detachNeverGuessesAmongSeveral() {
        api.on("GET /volumes/db", 200, SHARED);
        Outcome outcome = api.run("detach db");
        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("a (attached on n1), b (attaching on n2)");
        assertThat(api.changes()).isEmpty();
    }

    @Test
    void anUnfinishedDetachSaysHowToWaitWithoutHittingASuccessor() {
        api.on("GET /volumes/db", 200, SHARED);
        api.on("DELETE /volumes/db/attachments/a", 202, "{state: 'detaching'}");
        Outcome outcome = api.run("detach db --node n1");
        assertThat(outcome.exit()).isEqualTo(3);
        assertThat(outcome.err()).endsWith("To wait for it again, add --uid u1.\n");
    }

    @Test
    void detachPinsTheAttachmentThatItChose() {
        api.on("GET /volumes/db", 200, SHARED);
        api.on("DELETE /volumes/db/attachments/a", 200, "{}");
        api.on("DELETE /volumes/db/attachments/b", 200, "{}");
        assertThat(api.run("detach db --node n2").out()).isEqualTo("Attachment b of db is detached.\n");
        api.run("detach db --uid u1");
        assertThat(api.run("detach db --node n3"))
                .isEqualTo(new Outcome(0, "Volume db has no attachment on node n3.\n", ""));
        assertThat(api.changes())
                .extracting(Request::line)
                .containsExactly(
                        "DELETE /volumes/db/attachments/b?uid=u2&wait=30s",
                        "DELETE /volumes/db/attachments/a?uid=u1&wait=30s");
    }
}
