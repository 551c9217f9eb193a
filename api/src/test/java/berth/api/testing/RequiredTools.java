package berth.api.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

public final class RequiredTools {
    private RequiredTools() {}

    /** Finds a program on PATH. Without it the test is skipped, except in CI, where it fails. */
    public static Path require(String name) {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        if ("true".equals(System.getenv("CI"))) {
            assertThat(found).as(name + " on PATH").isPresent();
        }
        assumeTrue(found.isPresent(), name + " is not on PATH");
        return found.orElseThrow();
    }
}
