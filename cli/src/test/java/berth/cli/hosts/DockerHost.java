package berth.cli.hosts;

import berth.cli.install.ProgramResult;
import berth.testkit.os.DockerEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One node's Docker engine, whose containers run BusyBox and have no network. */
final class DockerHost implements AutoCloseable {
    final DockerEngine engine;

    private final Path folder;
    private final String node;

    DockerHost(Path folder, String node) {
        this.folder = folder;
        this.node = node;
        engine = new DockerEngine(folder.resolve(node));
        try {
            engine.start().awaitReady().importBusybox();
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    /** Starts driver {@code berth}. Each start has the same data folder. */
    DockerPluginProcess startPlugin(String api, String... flags) {
        return DockerPluginProcess.launch(folder, engine.pluginsFolder().resolve("berth.sock"), node, api, flags)
                .ready();
    }

    ProgramResult call(String... words) {
        return ProgramResult.of(Map.of(), engine.command(words));
    }

    /** Runs a script in a container that has the volume at /data. It does not name the volume's driver. */
    ProgramResult run(String volume, String script, String... flags) {
        List<String> words = new ArrayList<>(List.of("run", "--network=none", "--volume=" + volume + ":/data"));
        words.addAll(List.of(flags));
        words.addAll(List.of("--pull=never", DockerEngine.BUSYBOX_IMAGE, "/busybox", "sh", "-c", script));
        return call(words.toArray(String[]::new));
    }

    List<String> volumesOf(String driver) {
        return call("volume", "ls", "--quiet", "--filter=driver=" + driver)
                .succeeded()
                .lines()
                .toList();
    }

    @Override
    public void close() {
        engine.close();
    }
}
