package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which request each command line becomes. */
class CommandRequestsTest {
    @RegisterExtension
    final CannedApi api = new CannedApi();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            volume create db --plugin p          | PUT /volumes/db?wait=30s                       | {plugin: 'p'}
            volume create db[0] --plugin p       | PUT /volumes/db%5B0%5D?wait=30s                | {plugin: 'p'}
            volume delete db --wait 2m           | DELETE /volumes/db?wait=2m                     |
            volume delete db --destroy           | DELETE /volumes/db?destroy=true&wait=30s       |
            volume delete db --force             | DELETE /volumes/db?force=true&wait=30s         |
            snapshot delete s --force            | DELETE /snapshots/s?force=true&wait=30s        |
            volume recover db --wait 0           | POST /volumes/db/recover?wait=0s               |
            detach db --name a --uid u&1 --force | DELETE /volumes/db/attachments/a?uid=u%261&force=true&wait=30s |
            node drain n1                        | PUT /nodes/n1/drain?wait=30s                   |
            node undrain n1                      | DELETE /nodes/n1/drain?wait=30s                |
            node fence n1                        | PUT /nodes/n1/fence?wait=30s                   |
            node fence n1 --force                | PUT /nodes/n1/fence?force=true&wait=30s        |
            node unfence n1                      | DELETE /nodes/n1/fence?wait=30s                |
            node delete n1 --cluster eu          | DELETE /v1/clusters/eu/nodes/n1?wait=30s       |
            snapshot create s --volume db --parameter a=b=c | PUT /snapshots/s?wait=30s | {volume: 'db', parameters: {a: 'b=c'}}
            snapshot delete s                    | DELETE /snapshots/s?wait=30s                   |
            owner renew job --lease 90s          | PUT /owners/job?wait=30s                       | {lease: '90s'}
            owner release job                    | DELETE /owners/job?wait=30s                    |
            gc                                   | POST /gc?wait=30s                              |
            gc --detach-strays                   | POST /gc?strays=detach&wait=30s                |
            """)
    void aChangeIsOneRequest(String command, String request, String body) {
        api.on(request, 200, "{}");
        Outcome outcome = api.run(command);
        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(api.changes()).singleElement().satisfies(sent -> {
            assertThat(sent.line()).isEqualTo(request);
            assertThat(json(sent.body())).isEqualTo(json(body == null ? "" : body));
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            volume status ../nodes                                   | is not a valid name
            volume list --cluster a/b                                | is not a valid name
            volume create db                                         | --plugin
            volume create db --plugin p --size big                   | --size "big" is not a size
            volume create db --plugin p --parameter novalue          | --parameter takes a key
            volume create db --plugin p --topology a=1,a=2           | --topology sets "a" twice
            volume create db --plugin p --from-volume a --from-snapshot b | one source
            volume modify db                                         | Say what to change
            volume delete db --wait soon                             | --wait "soon" is not a duration
            volume delete db --wait 11m                              | at most 10m
            attach db --node=                                        | --node or BERTH_NODE
            attach db --node n1 --timeout never                      | --timeout "never"
            detach db --name a --uid=                                | --uid is empty
            node list --token töken                                  | The token has
            """)
    void aUsageMistakeSendsNothing(String command, String message) {
        Outcome outcome = api.run(command);
        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.out()).isEmpty();
        assertThat(api.requests).isEmpty();
    }
}
