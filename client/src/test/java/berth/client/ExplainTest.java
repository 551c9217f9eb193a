package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ExplainTest {
    private static final String HOLDER = "{name: 'old', uid: 'u0', node: 'n0', state: 'attached'}";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    @Test
    void tellsTheWholeStory() {
        volumeHas("""
                {name: 'pg', uid: 'u1', node: 'n1', state: 'detaching', since: '2030-01-02T10:42:01.5Z', owner: 'job',
                 step: 'NodeUnstageVolume', attempts: 4, waitingFor: 'plugin', reason: 'Plugin ebs is silent.',
                 lastError: {rpc: 'NodeUnstageVolume', code: 'UNAVAILABLE', message: 'no socket'}}""");
        api.on("GET /volumes/db/timeline", 200, """
                {items: [{at: '2030-01-02T09:00:00Z', what: 'Too long ago'},
                         {at: '2030-01-02T10:42:01.5Z', what: 'Detach of pg requested', by: 'ann'},
                         {at: '2030-01-02T10:42:07Z', what: 'NodeUnstageVolume', node: 'n1', durationMs: 2340,
                          error: {code: 'UNAVAILABLE', message: 'no socket'}}]}""");
        Outcome outcome = api.run("explain db --last 2");
        assertThat(outcome.out().replace(api.address(), "URL")).isEqualTo("""
                Volume db (plugin ebs) is ready. It is held by attachment pg on n1.

                Attachment pg is detaching on n1.
                  Since        2030-01-02T10:42:01Z
                  Owner        job
                  Step         NodeUnstageVolume, attempt 4
                  Waiting for  plugin
                  Reason       Plugin ebs is silent.
                  Last error   NodeUnstageVolume UNAVAILABLE: no socket

                  If the driver behind plugin ebs is down or hangs, restart it; berth then goes on. Check its health:
                      berth node status n1 --api URL

                Timeline
                  AT                    NODE  TOOK  WHAT
                  2030-01-02T10:42:01Z  -     -     Detach of pg requested (by ann)
                  2030-01-02T10:42:07Z  n1    2.3s  NodeUnstageVolume -> UNAVAILABLE: no socket
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            attaching | volume       | detach db --name old --uid u0; detach db --name pg --uid u1
            attaching | slot         | attachment list --node n1; detach VOLUME --node n1; detach db --name pg --uid u1
            attaching | creation     | volume status db; detach db --name pg --uid u1
            attaching | retry        | gc; detach db --name pg --uid u1
            detaching | controller   | plugin status ebs; worker cluster --cluster default --controller ebs=ENDPOINT
            detaching | node         | worker node --cluster default --node n1 --data-dir DIR --plugin ebs=ENDPOINT; node fence n1
            detaching | plugin       | node status n1
            detaching | retry        | gc; detach db --name pg --uid u1 --force
            detaching | operator     | gc; detach db --name pg --uid u1 --force
            detaching | earlier-call | explain db
            detaching | a-newer-one  | volume status db
            failed    | ''           | attach db --node n1 --name pg --read-only; detach db --name pg --uid u1
            """)
    void everyWaitHasCommandsThatParse(String state, String waitingFor, String expected) {
        volumeHas(HOLDER
                + ", {name: 'pg', uid: 'u1', node: 'n1', readOnly: true, state: '%s', waitingFor: '%s'}"
                        .formatted(state, waitingFor));
        List<String> commands = suggested();
        assertThat(commands).containsExactly(expected.split("; "));
        for (String command : commands) {
            String[] words = command.split(" ", 2);
            if (!words[0].equals("worker")) {
                new CommandLine(ClientCommands.byName().get(words[0]).get())
                        .parseArgs(words.length == 1 ? new String[0] : words[1].split(" "));
            }
        }
    }

    @Test
    void aHolderOnAnUnreachableNodeGetsAdviceToo() {
        volumeHas(HOLDER);
        assertThat(suggested()).isEmpty();
        api.on("GET /nodes/n0", 200, "{name: 'n0', state: 'unreachable'}");
        assertThat(suggested()).last().isEqualTo("node fence n0");
    }

    @Test
    void theVolumesOwnWaitIsExplained() {
        api.on("GET /volumes/db", 200, "{id: 'db', plugin: 'ebs', state: 'creating', waitingFor: 'controller'}");
        assertThat(suggested()).first().isEqualTo("plugin status ebs");
        api.on("GET /volumes/db", 200, "{id: 'db', state: 'deleting', waitingFor: 'operator'}");
        assertThat(suggested()).containsExactly("gc", "volume delete db --force");
    }

    @Test
    void aTerminatedWorkflowCanBeRecoveredInTheSameClusterWithoutShowingTheToken() {
        api.on("GET /v1/clusters/eu/volumes/db%5B0%5D", 409, "{code: 'volume-terminated', detail: 'Terminated.'}");
        Outcome outcome = api.run("explain db[0] --cluster eu --token hunter2");
        assertThat(outcome.exit()).isZero();
        assertThat(outcome.out())
                .startsWith("Terminated.")
                .endsWith("berth volume recover 'db[0]' --api " + api.address() + " --cluster eu\n");
    }

    private void volumeHas(String attachments) {
        api.on("GET /volumes/db", 200, "{id: 'db', plugin: 'ebs', state: 'ready', attachments: [" + attachments + "]}");
    }

    private List<String> suggested() {
        return json(api.run("explain db --json").out()).path("remedies").findValuesAsText("command").stream()
                .map(command -> command.replaceFirst("^berth ", "").replace(" --api " + api.address(), ""))
                .toList();
    }
}
