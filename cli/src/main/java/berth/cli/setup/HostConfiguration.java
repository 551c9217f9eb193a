package berth.cli.setup;

import static berth.cli.setup.FileAccess.EVERYONE;

import berth.cli.config.Address;
import berth.cli.config.ConfigEditor;
import berth.cli.server.ServerDefaults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A host's configuration files and units. A new file starts as the packaged example. From then on setup sets only the
 * names and addresses in it, and the rest is the operator's.
 */
record HostConfiguration(SetupRecord setup, Distribution distribution, HostFiles files) {
    private static final String PODMAN_CONFIG = "/etc/containers/containers.conf.d/berth.conf";

    void plan() {
        server("node.yaml", Map.of("cluster", setup.access().cluster(), "node", setup.node()));
        yaml("local.yaml", Map.of("node-id", setup.node()), List.of());
        variables("client.env", "client.token", "BERTH_HIDE_OTHERS=true");
        variables("cli.env", setup.control() ? "admin.token" : "client.token", "");
        if (setup.control()) {
            server("api.yaml", Map.of());
            server("cluster.yaml", Map.of("cluster", setup.access().cluster()));
            yaml("temporal.yaml", Map.of(), List.of());
        }
        for (String unit : units()) {
            files.put("/etc/systemd/system/" + unit, HostFiles.text(distribution.file("systemd/" + unit)), EVERYONE);
        }
    }

    /** Podman, unlike Docker, must be told of a volume plugin. */
    void planPodman() {
        if (files.read(PODMAN_CONFIG).isEmpty()) {
            files.put(PODMAN_CONFIG, HostFiles.text(distribution.file("config/podman.conf")), EVERYONE);
        }
    }

    static String apiUrl(SetupRecord setup) {
        return "https://" + new Address(setup.controlHost(), ServerDefaults.API.port());
    }

    private List<String> units() {
        List<String> units = new ArrayList<>(List.of(
                "berth-node.service",
                "berth-shutdown.service",
                "berth-volume@.service",
                "berth-docker-plugin.service",
                "berth-plugin-local.service"));
        if (setup.control()) {
            units.addAll(List.of(
                    "berth-temporal.socket",
                    "berth-temporal.service",
                    "berth-api.service",
                    "berth-cluster.service",
                    "berth-backup.service",
                    "berth-backup.timer"));
        }
        return units;
    }

    private void server(String name, Map<String, String> names) {
        Map<String, String> values = new TreeMap<>(setup.access().temporalSettings(setup.controlHost()));
        values.putAll(names);
        yaml(name, values, ClusterAccess.TEMPORAL_KEYS);
    }

    private void yaml(String name, Map<String, String> values, List<String> optional) {
        Path source = Files.exists(files.locate(name)) ? files.locate(name) : distribution.file("config/" + name);
        files.put(name, ConfigEditor.edit(source, values, optional).orElseGet(() -> HostFiles.text(source)), EVERYONE);
    }

    private void variables(String name, String token, String more) {
        String first = "BERTH_CA_CERT=%s\nBERTH_TOKEN_FILE=%s\n%s"
                .formatted(HostFiles.etc("ca.crt"), HostFiles.etc(token), more);
        List<String> lines =
                new ArrayList<>(files.read(name).orElse(first).lines().toList());
        set(lines, "BERTH_API", apiUrl(setup));
        set(lines, "BERTH_CLUSTER", setup.access().cluster());
        set(lines, "BERTH_NODE", setup.node());
        files.put(name, String.join("\n", lines) + "\n", EVERYONE);
    }

    private static void set(List<String> lines, String variable, String value) {
        String wanted = variable + "=" + value;
        lines.replaceAll(line -> line.split("=", 2)[0].strip().equals(variable) ? wanted : line);
        if (!lines.contains(wanted)) {
            lines.add(wanted);
        }
    }
}
