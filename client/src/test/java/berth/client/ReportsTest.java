package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import berth.client.CannedApi.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportsTest {
    @RegisterExtension
    final CannedApi api = new CannedApi();

    @Test
    void aListFollowsItsPagesIntoOneAlignedTable() {
        api.on("GET /volumes", 200, """
                {next: 'a+b/c=', items: [{id: 'db', plugin: 'ebs', state: 'ready', capacityBytes: 10737418240, novel: 1,
                  capabilities: [{accessMode: 'single-node-writer', accessType: 'block'}],
                  attachments: [{node: 'n1', state: 'detaching'}, {node: 'n2', state: 'attached'}]}]}""");
        api.on("GET /volumes?after=a%2Bb%2Fc%3D", 200, "{items: [], next: 'last'}");
        api.on(
                "GET /volumes?after=last",
                200,
                "{items: [{id: 'scratch', plugin: 'local', state: 'creating'}], next: null}");
        assertThat(api.run("volume list")).isEqualTo(new Outcome(0, """
                ID       PLUGIN  STATE     SIZE   ACCESS                    NODES
                db       ebs     ready     10GiB  single-node-writer:block  n1(detaching),n2
                scratch  local   creating  -      -                         -
                """, ""));
        assertThat(json(api.run("volume list --json").out()).findValuesAsText("id"))
                .containsExactly("db", "scratch");
    }

    @Test
    void anEmptyListLeavesStandardOutputToScripts() {
        api.on("GET /volumes", 200, "{items: []}");
        assertThat(api.run("volume list")).isEqualTo(new Outcome(0, "", "Cluster default has no volumes.\n"));
        assertThat(api.run("volume list --json")).isEqualTo(new Outcome(0, "[]\n", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            volume status db | GET /volumes/db | {id: 'db', secrets: {k: '***'}} | ID db Secrets k=***
            volume stats db | GET /volumes/db/stats | {items: [{node: 'n', usedBytes: 0, condition: {abnormal: true, message: 'I/O'}}]} | n - 0B - - abnormal: I/O
            attachment list --state failed --node n | GET /attachments?node=n&state=failed | {items: [{volume: 'db', path: '/p'}]} | db - - - rw - - /p
            node list | GET /nodes | {items: [{name: 'n', volumes: ['a'], plugins: [{name: 'p', healthy: false}]}]} | n - 1 p(unhealthy)
            node status n | GET /nodes/n | {plugins: [{name: 'p', healthy: true, csiNodeId: 'i', topology: {z: 'a'}}]} | p yes i - z=a
            plugin list | GET /plugins | {items: [{name: 'p', controller: null, nodes: {healthy: 1, total: 2}}]} | p - - none 1/2
            plugin status p | GET /plugins/p | {controller: {healthy: true, capabilities: ['A', 'B']}} | Controller healthy Capabilities A B
            plugin capacity p --parameter a=b --topology z=1,r=2 | GET /plugins/p/capacity?parameter=a%3Db&topology=z%3D1&topology=r%3D2 | {availableBytes: 1024} | Available 1KiB
            plugin volumes p | GET /plugins/p/volumes | {items: [{externalId: 'x', context: {a: 'b'}}]} | x - a=b
            snapshot list | GET /snapshots | {items: [{name: 's', volume: 'db', sizeBytes: 2048}]} | s db - - 2KiB
            snapshot status s | GET /snapshots/s | {state: 'creating', waitingFor: 'retry'} | State creating Waiting for retry
            owner list | GET /owners | {items: [{name: 'o', lease: '1m', attachments: [{}]}]} | o - 1 1m
            owner status o | GET /owners/o | {attachments: [{volume: 'db', name: 'a', node: 'n'}]} | db a n
            cluster list | GET /v1/clusters | {items: [{name: 'eu'}]} | NAME eu
            gc | POST /gc | {findings: [{kind: 'stray', volume: 'db', csiNodeId: 'i', repaired: false}]} | stray db i no
            """)
    void aReportShowsWhatTheApiAnswered(String command, String request, String answer, String shown) {
        api.on(request, 200, answer);
        assertThat(api.run(command).out().replaceAll("\\s+", " ")).contains(shown);
    }

    @Test
    void aDriversControlCharactersNeverReachTheTerminal() {
        String words = "a\\u001b[2J\\u009b\\u0007\\u202e\\r\\nb";
        api.on("GET /volumes/db", 200, "{reason: '%s', attachments: [{node: 'n', reason: '%1$s'}]}".formatted(words));
        api.on("GET /nodes", 422, "{detail: '%s'}".formatted(words));
        api.on("POST /gc", 202, "{reason: '%s', warnings: ['%1$s']}".formatted(words));
        for (String command : List.of("volume status db", "explain db", "node list", "gc")) {
            Outcome plain = api.run(command);
            Outcome asJson = api.run(command + " --json");
            assertThat(plain.out() + plain.err()).contains("a?[2J???  b").matches("[ -~\\n]*");
            assertThat(asJson.out() + asJson.err()).contains("\\u001B").matches("[ -~\\n]*");
        }
    }

    @Test
    void theTokenIsSentAndNeverFollowsARedirect() {
        api.on("GET /nodes", () -> new Reply(307, ""));
        Outcome outcome = api.run("node list --token t0k");
        assertThat(outcome.err()).contains("HTTP 307");
        assertThat(api.requests)
                .singleElement()
                .satisfies(sent -> assertThat(sent.authorization()).isEqualTo("Bearer t0k"));
    }

    @Test
    void whatIsNotBerthsApiIsSaidToBeSo() {
        api.on("GET /nodes", () -> new Reply(502, "<html>Bad gateway</html>"));
        api.on("GET /plugins", 200, "{hello: 'world'}");
        api.on("GET /owners", 200, "{items: [], next: 'same'}");
        assertThat(api.run("node list").err()).contains("answered HTTP 502, but not as berth");
        assertThat(api.run("plugin list").err()).contains("answered HTTP 200, but not as berth");
        assertThat(api.run("owner list").err()).contains("the same page twice");
    }

    @Test
    void aChangeWithoutATokenIsToldHowToGiveOne() {
        api.on("PUT /nodes/n/drain", 401, "{code: 'unauthenticated', detail: 'Who are you?'}");
        assertThat(api.run("node drain n"))
                .isEqualTo(
                        new Outcome(
                                1,
                                "",
                                "berth: Who are you?\nGive a token with --token-file, BERTH_TOKEN_FILE, BERTH_TOKEN or --token.\n"));
    }

    @Test
    void anAbsentApiIsOneLineWithTheRemedy() {
        api.stop();
        Outcome outcome = api.run("volume list");
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).hasLineCount(1).contains(api.address(), "berth dev", "--api");
    }
}
