package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import berth.client.CannedApi.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps a command from deleting the wrong thing, or from saying that it deleted something. */
class ProtectionTest {
    private static final String VOLUME = "{id: 'db', uid: 'u1', plugin: 'p', state: 'ready', protected: true}";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    @ParameterizedTest
    @CsvSource({
        "create db --plugin p --protected,true",
        "create db --plugin p --label protected=yes,''",
        "register db --plugin p --external-id x --protected,true",
        "modify db --protected,true",
        "modify db --no-protected,false",
        "modify db --label a=b,''",
        "grow db --size 1GiB,''"
    })
    void protectionIsSentOnlyWhenAskedFor(String command, String sent) {
        api.on("GET /volumes/db", 200, VOLUME);
        api.on("PUT /volumes/db", 200, VOLUME);

        assertThat(api.run("volume " + command).exit()).isZero();

        String body = api.changes().get(0).body();
        assertThat(json(body).path("protected").toString()).isEqualTo(sent);
        assertThat(body).doesNotContain("isProtected");
    }

    @Test
    void statusShowsTheUidAndTheProtection() {
        api.on("GET /volumes/db", 200, VOLUME);
        assertThat(api.run("volume status db").out()).containsPattern("UID +u1").containsPattern("Protected +yes");
    }

    @Test
    void anAnswerSavedAsAFileKeepsItsProtection(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("db.yaml"),
                "{id: db, plugin: p, uid: u1, protected: true, condition: {abnormal: true}}");

        String printed = CannedApi.runAlone("volume", "apply", "--dry-run", "--json", file.toString())
                .out();

        assertThat(json(printed).at("/0/protected").booleanValue()).isTrue();
        assertThat(printed).doesNotContain("uid", "condition");
    }

    @Test
    void aRefusalSaysHowToLiftTheProtection() {
        api.on("DELETE /volumes/db", 409, "{code: 'volume-protected', detail: 'It is protected.'}");
        Outcome outcome = api.run("volume delete db --force");
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("It is protected.", "--no-protected");
    }

    @Test
    void aUidIsSentOnlyToAServerThatKnowsUids() {
        api.on("DELETE /volumes/db", 200, "{id: 'db', state: 'deleted'}");
        api.on("GET /volumes/db", 200, "{id: 'db'}");
        assertThat(api.run("volume delete db --uid u0").exit()).isEqualTo(1);
        assertThat(api.run("volume delete db --uid=").exit()).isEqualTo(2);

        api.on("GET /volumes/db", 200, VOLUME);
        assertThat(api.run("volume delete db --uid u0").out()).contains("with uid u0");
        assertThat(api.changes()).extracting(Request::line).containsExactly("DELETE /volumes/db?uid=u0&wait=30s");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "volume delete x",
                "volume delete x --uid u",
                "detach x --name a",
                "snapshot delete x",
                "owner release x",
                "node delete x"
            })
    void anUnknownClusterIsAFailure(String command) {
        for (String route :
                new String[] {"volumes/x", "volumes/x/attachments/a", "snapshots/x", "owners/x", "nodes/x"}) {
            api.on("DELETE /" + route, 404, "{code: 'unknown-cluster', detail: 'No such cluster.'}");
        }
        assertThat(api.run(command)).isEqualTo(new Outcome(1, "", "berth: No such cluster.\n"));
    }
}
