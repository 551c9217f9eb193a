package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.install.ProgramResult;
import berth.cli.install.ProjectFolder;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.stack.Await;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestVolume;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** The server of {@code examples/postgres-move.sh}, under {@code berth run --keep-running}. */
public final class PostgresExample {
    private final Path sockets;
    private final Daemon run;
    private final AtomicInteger acknowledged = new AtomicInteger();

    /** Returns once it takes statements. */
    PostgresExample(Stack stack, TestVolume volume, String node) {
        sockets = Folders.create(stack.folder().resolve("sockets-" + node));
        run = stack.start(
                "postgres-" + node,
                List.of(
                        "run",
                        "--api=" + stack.api().base(),
                        "--keep-running",
                        "--volume=" + volume.id(),
                        "--node=" + node,
                        "--",
                        ProjectFolder.ROOT + "/examples/postgres-move.sh",
                        "serve",
                        sockets.toString(),
                        "BERTH_VOLUME_" + volume.id().toUpperCase(Locale.ROOT)));
        Await.that("PostgreSQL on " + node).pollInterval(Duration.ofMillis(500)).until(() -> {
            run.requireAlive();
            return sql("CREATE TABLE IF NOT EXISTS ships (n int PRIMARY KEY)").exit() == 0;
        });
    }

    public static boolean installed() {
        return Programs.succeeds("sh", "-c", "command -v initdb || ls /usr/lib/postgresql/*/bin/initdb");
    }

    /** Commits a row twice a second meanwhile, and fails if one is refused. */
    void writeDuring(Runnable work) {
        CompletableFuture<Void> done = CompletableFuture.runAsync(work, task -> new Thread(task).start());
        Await.that("the work beside the writes")
                .forever()
                .pollInterval(Duration.ofMillis(500))
                .until(() -> {
                    boolean last = done.isDone();
                    sql("INSERT INTO ships VALUES (" + acknowledged.incrementAndGet() + ")")
                            .succeeded();
                    return last;
                });
        done.join();
    }

    int acknowledged() {
        return acknowledged.get();
    }

    int rows() {
        return Integer.parseInt(sql("SELECT count(*) FROM ships").succeeded().strip());
    }

    /** Returns once its volume is detached. */
    void stop() {
        run.terminate();
        assertThat(run.awaitExit(Await.LIMIT)).as(run.output()).isZero();
    }

    private ProgramResult sql(String statement) {
        return ProgramResult.of(
                "psql",
                "--no-psqlrc",
                "--quiet",
                "--no-align",
                "--tuples-only",
                "--host=" + sockets,
                "--port=5432",
                "--command=" + statement,
                "postgres",
                "demo");
    }
}
