package berth.testkit.chaos;

import berth.testkit.os.Folders;
import berth.testkit.os.MountTable;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file on a volume, and what it ought to hold: a line for each visit so far. */
final class Ledger {
    private String expected = "";

    static boolean isMounted(Path path) {
        return Files.isSymbolicLink(path) || MountTable.isMountPoint(path);
    }

    /** Checks every earlier line through this mount, and adds one. */
    void visit(Path mount, String line) {
        Path file = mount.resolve("ledger");
        String found = Files.exists(file) ? Folders.read(file) : "";
        if (!found.equals(expected)) {
            throw new AssertionError("Data lost: %s holds [%s] and not [%s]".formatted(file, found, expected));
        }
        expected += line + "\n";
        Folders.write(file, expected);
    }
}
