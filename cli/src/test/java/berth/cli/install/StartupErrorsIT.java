package berth.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.stack.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What stops a server from starting is one plain line that says what to do. */
class StartupErrorsIT {
    private final ScratchHost host = new ScratchHost();
    private final ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    StartupErrorsIT() throws IOException {
        Folders.write(host.root.resolve("file"), "clustre: prod\n");
    }

    @AfterEach
    void remove() throws IOException {
        taken.close();
        host.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            api --listen TAKEN                                           | 1 | --listen
            api --listen FREE --secret-key-file DIR/file                 | 1 | key
            api --listen FREE --temporal-tls-ca DIR/none                 | 1 | none
            api --listen FREE --temporal-tls-cert DIR/file               | 2 | go together
            api --listen 7070                                            | 2 | is not HOST:PORT
            dev --data-dir DIR/dev --listen TAKEN                        | 1 | choose another --listen
            dev --data-dir DIR/file/dev --listen FREE                    | 1 | Choose another --data-dir
            worker cluster --metrics-listen TAKEN                        | 1 | choose another --metrics-listen
            worker cluster --config DIR/file                             | 2 | Did you mean "cluster"?
            worker cluster --controller a=DIR/a --controller a=DIR/b     | 2 | names plugin a twice
            worker node --node n1 --data-dir DIR/file/n1                 | 1 | --data-dir
            worker node --node n1 --plugin nfs=DIR/a --node-only nfs4    | 2 | Did you mean "nfs"?
            plugin local --endpoint DIR/s --root DIR/file/x --node-id n1 | 1 | choose another --root
            """)
    void isRefusedInOneLine(String line, int exitCode, String remedy) {
        ProgramResult outcome = ProgramResult.of(Map.of(), command(line));

        assertThat(outcome.refused(exitCode)).contains(remedy);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void aWorkerWaitsForWhatIsAbsentAndKeepsASecondOneOut() {
        List<String> command = command("worker node --node n1 --data-dir DIR/n1 --plugin ebs=DIR/ebs.sock");
        Daemon worker = host.start("node", command);
        Await.that("a word on each")
                .untilAsserted(
                        () -> assertThat(worker.output()).contains("127.0.0.1:" + host.temporalPort, "ebs.sock"));

        assertThat(ProgramResult.of(Map.of(), command).refused(1)).containsIgnoringCase("another");

        worker.terminate();
        assertThat(worker.awaitExit(Await.LIMIT)).isZero();
        assertThat(worker.output()).doesNotContain("\tat ");
    }

    private List<String> command(String line) {
        String noTemporal = line.matches("(api|worker) .*") ? " --temporal 127.0.0.1:" + host.temporalPort : "";
        Stream<String> words = Stream.of((line + noTemporal).split(" "))
                .map(word -> word.replace("TAKEN", "127.0.0.1:" + taken.getLocalPort())
                        .replace("FREE", "127.0.0.1:" + host.apiPort)
                        .replace("DIR", host.root.toString()));
        return Stream.concat(Stream.of(ProjectFolder.LAUNCHER), words).toList();
    }
}
