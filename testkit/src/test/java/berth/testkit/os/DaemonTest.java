package berth.testkit.os;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.stack.Await;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DaemonTest {
    @Test
    void freezesThawsDiesAndStartsAgainOnOneLog(@TempDir Path folder) {
        Daemon daemon = new Daemon("sleeper", List.of("sh", "-c", "echo up; exec sleep 600"), folder.resolve("log"));
        try {
            daemon.start();
            Await.that("its first line").until(() -> daemon.output().equals("up\n"));
            Path status = Path.of("/proc/" + daemon.pid() + "/status");

            daemon.freeze();
            Await.that("it to stop").until(() -> Folders.read(status).contains("(stopped)"));
            daemon.thaw();
            Await.that("it to go on").until(() -> !Folders.read(status).contains("(stopped)"));
            daemon.kill();
            assertThat(daemon.awaitExit(Await.LIMIT)).isEqualTo(128 + 9);

            daemon.start();
            Await.that("its second line").until(() -> daemon.output().equals("up\nup\n"));
            daemon.terminate();
            assertThat(daemon.awaitExit(Await.LIMIT)).isEqualTo(128 + 15);
        } finally {
            daemon.kill();
        }
    }
}
