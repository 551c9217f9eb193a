package berth.cli.setup;

import berth.io.StartupException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that berth runs from: the package, the unpacked archive, or a checkout. */
record Distribution(Path home) {
    static Distribution running() {
        String home = System.getProperty("berth.home");
        if (home == null) {
            throw new StartupException("Start this with the berth script, which knows where the units are.");
        }
        return new Distribution(Path.of(home));
    }

    boolean isCheckout() {
        return Files.isDirectory(home.resolve("packaging"));
    }

    Path launcher() {
        return home.resolve("berth");
    }

    Path file(String name) {
        return (isCheckout() ? home.resolve("packaging") : home).resolve(name);
    }
}
