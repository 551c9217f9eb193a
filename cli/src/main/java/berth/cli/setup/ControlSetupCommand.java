package berth.cli.setup;

import berth.cli.config.Address;
import berth.cli.config.Parsers;
import berth.cli.server.ServerDefaults;
import berth.cli.server.TemporalOptions;
import berth.cli.temporal.TemporalBinary;
import berth.client.rest.ClientJson;
import berth.io.SecretKeys;
import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "control",
        description = {
            "Set up the first host: Temporal, the API and both workers. It can be repeated.",
            "With --temporal it uses that Temporal, and runs none of its own."
        },
        abbreviateSynopsis = true,
        footer = {"%nExample:", "  berth setup control --address berth.example.com --cluster prod"})
final class ControlSetupCommand extends HostSetupCommand {
    /** A copy, which user berth can reach, and which no upgrade of the system's changes under its database. */
    private static final String TEMPORAL_PROGRAM = "/usr/local/lib/berth/temporal";

    @Option(
            names = "--address",
            paramLabel = "HOST",
            description = "The name or IP address at which other hosts reach this one. Needed the first time.")
    private @Nullable String address;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            converter = Parsers.Name.class,
            description = "The cluster's name, which never changes (default).")
    private @Nullable String cluster;

    @Mixin
    private TemporalOptions temporal;

    @Override
    SetupRecord plan(HostFiles files) throws IOException {
        Optional<SetupRecord> earlier = SetupRecord.read(files, true);
        ClusterAccess access = access(earlier.map(SetupRecord::access));
        SetupRecord setup = record(true, access, earlier, files);

        planSecretKey(files);
        HostCertificates certificates = new HostCertificates(files, Instant.now());
        List<String> hosts =
                Stream.of(access.address(), "localhost", "127.0.0.1").distinct().toList();
        certificates.authority();
        certificates.certificate("api", hosts);
        if (access.hasOwnTemporal()) {
            certificates.certificate("temporal", hosts);
            certificates.certificate("temporal-client", List.of());
        }
        if (isGiven("--temporal")) {
            ExternalTemporal.copyCredentials(temporal.settings(), files);
        }
        ExternalTemporal.fileNames(access).forEach(name -> files.keep(name, FileAccess.API));
        HostTokens.plan(access.cluster(), files);
        files.put(JoinFile.FILE, ClientJson.pretty(JoinFile.of(access, files)) + "\n", FileAccess.ROOT);
        return setup;
    }

    @Override
    void prepare(SetupRecord setup, HostFiles files) throws IOException {
        if (isGiven("--temporal")) {
            ExternalTemporal.requireReachable(temporal.settings());
        }
        if (!Files.exists(files.locate(SetupRecord.FILE))) {
            new Address("0.0.0.0", ServerDefaults.API.port()).requireFree("host");
            if (setup.access().hasOwnTemporal()) {
                new Address("0.0.0.0", ServerDefaults.TEMPORAL_PORT).requireFree("host");
            }
        }
        if (setup.access().hasOwnTemporal() && !Files.exists(files.locate(TEMPORAL_PROGRAM))) {
            try (InputStream program = Files.newInputStream(TemporalBinary.find())) {
                files.replace(TEMPORAL_PROGRAM, program, FileAccess.PROGRAM);
            }
            say("Wrote " + TEMPORAL_PROGRAM);
        }
    }

    @Override
    List<String> nextSteps(SetupRecord setup) {
        return List.of(
                "Back up /etc/berth: its keys cannot be made again.",
                "Next, install a driver: berth plugin install --help",
                "On each further host: ssh root@%s cat %s | berth setup node -"
                        .formatted(setup.access().address(), HostFiles.etc(JoinFile.FILE)));
    }

    private ClusterAccess access(Optional<ClusterAccess> earlier) {
        ClusterAccess.TEMPORAL_KEYS.stream()
                .filter(key -> isGiven("--" + key) && !isGiven("--temporal"))
                .findFirst()
                .ifPresent(key -> {
                    throw new InvalidInputException(
                            "--" + key + " is for a Temporal of your own. Give --temporal too.");
                });
        return new ClusterAccess(
                Optional.ofNullable(cluster)
                        .or(() -> earlier.map(ClusterAccess::cluster))
                        .orElse("default"),
                Optional.ofNullable(address)
                        .map(text -> text.strip().toLowerCase(Locale.ROOT))
                        .or(() -> earlier.map(ClusterAccess::address))
                        .orElseThrow(() -> new InvalidInputException(
                                "Give --address: the name or IP address at which other hosts reach this one.")),
                isGiven("--temporal")
                        ? ExternalTemporal.configuration(temporal.settings())
                        : earlier.map(ClusterAccess::temporal).orElse(Map.of()));
    }

    /** A new key is made only while no server or other host can have used one. */
    private void planSecretKey(HostFiles files) {
        Path given = temporal.secretKeyFile();
        boolean inUse = Stream.of("secret.key", JoinFile.FILE, "api.yaml")
                .anyMatch(name -> files.read(name).isPresent());
        if (given != null && files.read("secret.key").isEmpty()) {
            SecretKeys.load(given);
            files.put("secret.key", HostFiles.text(given), FileAccess.API);
        } else if (!inUse) {
            files.put("secret.key", SecretKeys.newKey() + "\n", FileAccess.API);
        }
        if (given != null && !HostFiles.text(given).equals(files.require("secret.key"))) {
            throw new InvalidInputException(
                    "This host has another secret key, which setup never replaces. Leave out --secret-key-file.");
        }
        files.keep("secret.key", FileAccess.API);
    }

    private boolean isGiven(String flag) {
        return spec.commandLine().getParseResult().hasMatchedOption(flag);
    }
}
