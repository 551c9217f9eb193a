package berth.cli.setup;

import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Who may read a file that setup writes. Only root may write any. */
enum FileAccess {
    EVERYONE("rw-r--r--"),
    /** Root, and on the control host the group that the API and Temporal run in. */
    API("rw-r-----"),
    ROOT("rw-------"),
    PROGRAM("rwxr-xr-x");

    private final String mode;

    FileAccess(String mode) {
        this.mode = mode;
    }

    Set<PosixFilePermission> permissions() {
        return PosixFilePermissions.fromString(mode);
    }
}
