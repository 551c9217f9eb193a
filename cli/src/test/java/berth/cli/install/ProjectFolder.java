package berth.cli.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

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

    /** The one code block of a page that has {@code text} in it. */
    static String codeBlock(String page, String text) {
        List<String> blocks = Pattern.compile("(?ms)^```\\w*\n(.*?)^```")
                .matcher(read(page))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(text))
                .toList();
        assertThat(blocks).as("the blocks of %s with %s", page, text).hasSize(1);
        return blocks.get(0);
    }

    /** Fills in the build's own version, so that an installation page that names another fails. */
    static Path artifact(String pattern) {
        String version =
                ProgramResult.of(LAUNCHER, "--version").succeeded().strip().replace("berth ", "");
        return ROOT.resolve("cli/target/" + pattern.formatted(version));
    }

    /** Skips the test if the tool is missing, except in CI, where that is a failure. */
    public static String tool(String name) {
        need(Programs.succeeds("sh", "-c", "command -v \"$0\"", name), name);
        return name;
    }

    static void need(boolean present, String what) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as("this machine has %s", what).isTrue();
        }
        assumeTrue(present, "this machine lacks " + what);
    }
}
