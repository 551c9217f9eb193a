package berth.cli.setup;

import berth.client.rest.ClientJson;
import berth.io.StartupException;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a host was set up as, so that setup can be repeated without its flags.
 *
 * @param version berth's, so that an upgrade counts as a change and restarts the servers
 */
public record SetupRecord(boolean control, String node, ClusterAccess access, String version) {
    static final String FILE = "setup.json";

    public SetupRecord {
        Names.require(node, "--node");
        Objects.requireNonNull(access);
    }

    static SetupRecord of(boolean control, String node, ClusterAccess access) {
        String version = SetupRecord.class.getPackage().getImplementationVersion();
        return new SetupRecord(control, node, access, Objects.requireNonNullElse(version, "unknown"));
    }

    /** Nothing on a new host. Throws on one that was set up in another way. */
    static Optional<SetupRecord> read(HostFiles files, boolean control) {
        Optional<SetupRecord> earlier = files.read(FILE).map(SetupRecord::parse);
        if (earlier.isEmpty()) {
            Stream.of("api.yaml", "cluster.yaml", "node.yaml", "ca.crt", "ca.key", "secret.key", "tokens")
                    .filter(name -> files.read(name).isPresent())
                    .findFirst()
                    .ifPresent(name -> {
                        throw new StartupException(HostFiles.etc(name) + " was not made by berth setup, which leaves"
                                + " such a host alone. Keep it by hand, or move /etc/berth away to start anew.");
                    });
        } else if (earlier.get().control() != control) {
            throw new StartupException(
                    control
                            ? "This host has joined another control host. Run \"berth setup node\" here."
                            : "This is the control host, which is a node already. Run \"berth setup control\" here.");
        }
        return earlier;
    }

    /** Attachments are recorded by cluster and node, and would be stranded under the old name. */
    void requireSameNames(SetupRecord wanted) {
        if (!node.equals(wanted.node) || !access.cluster().equals(wanted.access.cluster())) {
            throw new InvalidInputException(
                    "This host is node %s of cluster %s, and neither name can change. Leave out --node and --cluster."
                            .formatted(node, access.cluster()));
        }
    }

    String controlHost() {
        return control ? "127.0.0.1" : access.address();
    }

    private static SetupRecord parse(String text) {
        try {
            return ClientJson.read(SetupRecord.class, text);
        } catch (IOException | RuntimeException e) {
            throw new StartupException(HostFiles.etc(FILE) + " is damaged. Put it back from a backup.", e);
        }
    }
}
