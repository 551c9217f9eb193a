package berth.client.docker;

import berth.client.docker.counts.HostIdentity;
import berth.client.docker.counts.MountCounts;
import berth.client.docker.counts.MountCountsFile;
import berth.client.docker.names.VolumeNames;
import berth.client.host.VolumeUseFinder;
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
            Path socket,
            Path dataDir,
            HostIdentity host,
            @Nullable String defaultPlugin,
            @Nullable String defaultClass,
            boolean hideOthers,
            Duration callTimeout,
            Duration refreshNamesEvery) {}

    private final MountCountsFile file;
    private final PluginServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final BoundedUseFinder finder = new BoundedUseFinder(new VolumeUseFinder(Path.of("/proc"))::find);

    DockerPlugin(Settings settings, ApiClient client, Consumer<String> log) {
        ApiClient api = client.withTimeout(API_TIMEOUT);
        String node = settings.host().node();
        file = new MountCountsFile(settings.dataDir());
        try {
            MountCounts counts = new MountCounts(file, settings.host(), log);
            UnusedMounts unused = new UnusedMounts(counts, finder, System::nanoTime, log);
            MountDetacher detacher = new MountDetacher(api, counts, node, threads, log);
            VolumeNames names = new VolumeNames(api, settings.dataDir(), log);
            VolumeCalls volumes = new VolumeCalls(api, names, detacher, unused, settings, log);
            MountCalls mounts =
                    new MountCalls(counts, new MountAttacher(api, detacher, node, counts.owner(), log), detacher, log);
            server = new PluginServer(
                    settings.socket(), new VolumeDriverProtocol(volumes, mounts, settings.callTimeout(), log), log);
            threads.execute(detacher::retryAndSweep);
            threads.execute(unused::watch);
            threads.execute(() -> names.keepFresh(settings.refreshNamesEvery()));
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public void close() {
        server.close();
        threads.shutdownNow();
        finder.close();
        file.close();
    }
}
