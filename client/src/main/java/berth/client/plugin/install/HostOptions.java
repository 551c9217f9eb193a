package berth.client.plugin.install;

import berth.client.plugin.install.systemd.PluginLayout;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A picocli mixin: the folders of this host's workers. A flag wins over their configuration files. */
final class HostOptions {
    static final String DEFAULT_PLUGINS_DIR = "/run/berth/plugins";
    private static final String DEFAULT_DATA_DIR = "/var/lib/berth";

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            order = 41,
            description = "The node worker's data folder (from /etc/berth/node.yaml; " + DEFAULT_DATA_DIR + ").")
    private @Nullable String dataDir;

    @Option(
            names = "--plugins-dir",
            paramLabel = "FOLDER",
            order = 42,
            description = "Where the workers look for sockets (from their files; " + DEFAULT_PLUGINS_DIR + ").")
    private @Nullable String pluginsDir;

    boolean namesPluginsDir() {
        return pluginsDir != null;
    }

    PluginLayout layout(String plugin, InstallHost host) {
        String sockets = Optional.ofNullable(pluginsDir)
                .or(() -> Stream.of(host.nodeFile(), host.clusterFile())
                        .flatMap(file -> file.flatMap(found -> found.text("plugins-dir")).stream())
                        .findFirst())
                .orElse(DEFAULT_PLUGINS_DIR);
        String data = Optional.ofNullable(dataDir)
                .or(() -> host.nodeFile().flatMap(file -> file.text("data-dir")))
                .orElse(DEFAULT_DATA_DIR);
        return new PluginLayout(plugin, host.root(), absolute(sockets), absolute(data));
    }

    static Path absolute(String folder) {
        return Path.of(folder).toAbsolutePath().normalize();
    }
}
