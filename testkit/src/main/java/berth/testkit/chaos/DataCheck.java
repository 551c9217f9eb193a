package berth.testkit.chaos;

import berth.testkit.os.Folders;
import berth.testkit.os.MountPoints;
import java.nio.file.Files;
import java.nio.file.Path;

/** Detects lost data: each use of a volume adds a line to a file, and must find all earlier lines there. */
final class DataCheck {
    private String expected = "";

    static boolean isMounted(Path path) {
        return Files.isSymbolicLink(path) || MountPoints.isMountPoint(path);
    }

    /** Checks every earlier line through this mount, and adds one. */
    void verifyAndAppend(Path mount, String line) {
        Path file = mount.resolve("ledger");
        String found = Files.exists(file) ? Folders.read(file) : "";
        if (!found.equals(expected)) {
            throw new AssertionError("Data lost: %s holds [%s] and not [%s]".formatted(file, found, expected));
        }
        expected += line + "\n";
        Folders.write(file, expected);
    }
}
