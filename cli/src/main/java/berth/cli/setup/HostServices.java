package berth.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.io.StartupException;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.util.List;
import java.util.stream.Stream;

/** What setup needs of the running system: systemd, a user, and the launcher where the units expect it. */
final class HostServices {
    private static final Path LAUNCHER = Path.of("/usr/local/bin/berth");
    private static final String USER = "berth";

    private HostServices() {}

    static void requireUsable(Distribution distribution) {
        String instead = " --dry-run shows what it would do.";
        if (new UnixSystem().getUid() != 0) {
            throw new StartupException("berth setup must run as root." + instead);
        }
        if (!Files.isDirectory(Path.of("/run/systemd/system"))) {
            throw new StartupException("This host does not run systemd, which berth setup needs." + instead);
        }
        if (distribution.isCheckout()
                || Stream.of("/home", "/root", "/tmp").anyMatch(distribution.home()::startsWith)) {
            throw new StartupException("The units cannot run berth from " + distribution.home()
                    + ". Install the package, or unpack the archive in /opt/berth." + instead);
        }
        if (!isInstalled("java")) {
            throw new StartupException("The units would not find Java. Link it as /usr/local/bin/java.");
        }
    }

    /** Whether a unit would find it. */
    static boolean isInstalled(String program) {
        return Stream.of("/usr/local/bin", "/usr/bin", "/bin")
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }

    static void linkLauncher(Distribution distribution) throws IOException {
        if (!Files.exists(LAUNCHER, LinkOption.NOFOLLOW_LINKS)) {
            Files.createSymbolicLink(LAUNCHER, distribution.launcher());
        } else if (!Files.exists(LAUNCHER) || !Files.isSameFile(LAUNCHER, distribution.launcher())) {
            throw new StartupException("The units run " + LAUNCHER + ", which is not this berth. Delete it.");
        }
    }

    /** Makes the user and the group that the API and Temporal run as. */
    static GroupPrincipal apiGroup() throws IOException, InterruptedException {
        run(List.of("systemd-sysusers", "--inline", "u " + USER + " - berth"));
        return FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByGroupName(USER);
    }

    static void run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new StartupException("\"" + String.join(" ", command) + "\" failed: " + output.strip());
        }
    }
}
