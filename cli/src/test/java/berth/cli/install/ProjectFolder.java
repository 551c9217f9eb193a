package berth.cli.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The checkout's files, and the optional tools that check them. */
public final class ProjectFolder {
    public static final Path ROOT =
            Path.of(System.getProperty("berth.root", "..")).toAbsolutePath().normalize();
    public static final String LAUNCHER = ROOT.resolve("berth").toString();

    private ProjectFolder() {}

    public static String read(String file) {
        return Folders.read(ROOT.resolve(file));
    }

    public static List<Path> files(String folder, String suffix) {
        return Folders.walk(ROOT.resolve(folder)).stream()
                .filter(file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
                .sorted()
                .toList();
    }

    /** Named after the build's own version, so that an installation page that names another fails. */
    static Path archive() {
        String version =
                ProgramResult.of(LAUNCHER, "--version").succeeded().strip().replace("berth ", "");
        return ROOT.resolve("cli/target/berth-" + version + ".tar.gz");
    }

    /** Skips the test if the tool is missing, except in CI, where that is a failure. */
    public static String tool(String name) {
        boolean installed = Programs.succeeds("sh", "-c", "command -v \"$0\"", name);
        if ("true".equals(System.getenv("CI"))) {
            assertThat(installed).as("%s is installed", name).isTrue();
        }
        assumeTrue(installed, name + " is not installed");
        return name;
    }
}
