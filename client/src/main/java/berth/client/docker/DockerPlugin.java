package berth.client.docker;

import berth.client.rest.ApiClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The running plugin. Closing it unmounts nothing. */
final class DockerPlugin implements AutoCloseable {
    // The API answers within 10 s of a request's wait.
    private static final Duration API_TIMEOUT = Duration.ofSeconds(15);

    record Settings(
            Path socket, Path dataDir, Host host, @Nullable String defaultPlugin, Duration patience) {}

    private final LedgerFile file;
    private final PluginServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    DockerPlugin(Settings settings, ApiClient client, Consumer<String> log) {
        ApiClient api = client.withTimeout(API_TIMEOUT);
        String node = settings.host().node();
        file = new LedgerFile(settings.dataDir());
        Ledger ledger;
        try {
            ledger = new Ledger(file, settings.host());
            server = PluginServer.listen(settings.socket(), log);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
        Detacher detacher = new Detacher(api, ledger, node, threads, log);
        KnownVolumes known = new KnownVolumes(settings.dataDir().resolve("known"), log);
        Catalog catalog = new Catalog(api, known, detacher, settings.defaultPlugin(), log);
        Mounts mounts = new Mounts(ledger, new Attacher(api, detacher, node, ledger.owner()), detacher, log);
        threads.execute(detacher::keepUp);
        server.serve(new Protocol(catalog, mounts, settings.patience(), log), threads);
    }

    @Override
    public void close() {
        server.close();
        threads.shutdownNow();
        file.close();
    }
}
