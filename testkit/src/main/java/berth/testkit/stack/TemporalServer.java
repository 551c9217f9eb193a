package berth.testkit.stack;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Ports;
import berth.testkit.os.Programs;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real Temporal dev server on a database file, so that it keeps its state when it is killed. */
public final class TemporalServer {
    /** Temporal's own defaults, where its dev server has others. */
    public static final List<String> PRODUCTION_LIMITS = List.of(
            "frontend.namespaceCount=1200", "frontend.namespaceRPS=2400", "frontend.namespaceRPS.visibility=10");

    /** The log of writes is part of the database, and its index is made again from it. */
    private static final List<String> DATABASE_FILES = List.of("", "-wal");

    private final Path binary;
    private final Path database;
    private final int port = Ports.free();
    private final int metricsPort = Ports.free();
    private final Daemon process;

    TemporalServer(Path binary, Path database, Path log, List<String> settings) {
        this.binary = binary;
        this.database = database;
        List<String> command = new ArrayList<>(List.of(
                binary.toString(),
                "server",
                "start-dev",
                "--headless",
                "--ip=127.0.0.1",
                "--port=" + port,
                "--db-filename=" + database,
                "--sqlite-pragma=journal_mode=WAL",
                "--sqlite-pragma=synchronous=NORMAL",
                "--dynamic-config-value=history.transferProcessorMaxPollRPS=10000",
                "--dynamic-config-value=system.forceSearchAttributesCacheRefreshOnRead=false",
                "--metrics-port=" + metricsPort));
        settings.forEach(setting -> command.add("--dynamic-config-value=" + setting));
        process = new Daemon("temporal", command, log);
    }

    public Daemon process() {
        return process;
    }

    public int port() {
        return port;
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    /** A counter of the server's, summed by operation over the series that have that label. */
    public Map<String, Long> counts(String counter, String label) {
        Pattern operation = Pattern.compile("[{,]operation=\"(\\w+)\"");
        Map<String, Long> counts = new TreeMap<>();
        new RawRestClient("http://127.0.0.1:" + metricsPort)
                .get("/metrics")
                .expect(200)
                .body()
                .asText()
                .lines()
                .filter(line -> line.startsWith(counter + "{") && line.contains(label))
                .forEach(line -> operation
                        .matcher(line)
                        .results()
                        .forEach(name -> counts.merge(
                                name.group(1),
                                (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))),
                                Long::sum)));
        return counts;
    }

    /** Starts the server if it is not running, and returns once its port is open. */
    public void start() {
        process.start();
        Await.that("Temporal's port").until(() -> {
            process.requireAlive();
            return listening();
        });
    }

    /** Copies the database as it is at one moment, as a snapshot of its disk would. Returns the copy's folder. */
    public Path copyDatabase() {
        Path copy = Folders.create(database.resolveSibling("copy-" + UUID.randomUUID()));
        process.freeze();
        try {
            DATABASE_FILES.forEach(suffix -> copyIfPresent(Path.of(database + suffix), copy.resolve("db" + suffix)));
        } finally {
            process.thaw();
        }
        return copy;
    }

    /** Kills the server, and starts it on a copy. */
    public void restoreDatabase(Path copy) {
        process.kill();
        Stream.of("", "-wal", "-shm")
                .map(suffix -> Path.of(database + suffix))
                .filter(Files::exists)
                .forEach(Folders::delete);
        DATABASE_FILES.forEach(suffix -> copyIfPresent(copy.resolve("db" + suffix), Path.of(database + suffix)));
        start();
    }

    /** Kills the server, and starts it with no database. */
    public void loseDatabase() {
        restoreDatabase(Folders.create(database.resolveSibling("empty")));
    }

    private static void copyIfPresent(Path from, Path to) {
        try {
            if (Files.exists(from)) {
                Files.copy(from, to);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean listening() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    /** Runs Temporal's own command line against this server, and returns what it printed. */
    public String cli(String... arguments) {
        List<String> command = new ArrayList<>(List.of(binary.toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--address=" + address(), "--disable-config-file", "--command-timeout=2m"));
        return Programs.run(Daemon.isolated(command));
    }

    /** Terminates a workflow if it is running, and tries again while the server is away. */
    public void terminate(String workflowId) {
        Await.that(workflowId + " to be terminated").until(() -> {
            try {
                cli("workflow", "terminate", "--workflow-id=" + workflowId);
                return true;
            } catch (IllegalStateException e) {
                return String.valueOf(e.getMessage())
                        .matches("(?s).*(already completed|not found for ID|no rows in result).*");
            }
        });
    }

    /** Terminates a workflow and removes its run, as the end of Temporal's retention would. */
    public void erase(String workflowId) {
        String id = "--workflow-id=" + workflowId;
        // A worker may start the workflow again at once.
        String run = "--run-id="
                + json("workflow", "describe", id)
                        .at("/workflowExecutionInfo/execution/runId")
                        .asText();
        terminate(workflowId);
        cli("workflow", "delete", id, run);
        Await.that(workflowId + " to be deleted").until(() -> {
            try {
                cli("workflow", "describe", id, run);
                return false;
            } catch (IllegalStateException e) {
                return String.valueOf(e.getMessage()).contains("not found");
            }
        });
    }

    public JsonNode json(String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add("--output=json");
        return RawRestClient.parse(cli(all.toArray(String[]::new)));
    }

    /** The history of a workflow's latest run, as JSON with its payloads in base64. */
    public JsonNode history(String workflowId) {
        return json("workflow", "show", "--workflow-id=" + workflowId);
    }
}
