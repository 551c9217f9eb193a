package berth.files.kubernetes;

import berth.files.syntax.SourceLine;
import java.util.Optional;

/**
 * Names the Secret of one kind of call.
 *
 * @param operation a key of {@code secretsRefs}, or {@link #ANY}
 */
record SecretReference(SourceLine place, String operation, String name, Optional<String> namespace) {
    /** For the calls that have no Secret of their own. */
    static final String ANY = "any";

    static final String PROVISIONER = "provisioner";
    static final String SNAPSHOTTER = "snapshotter";
}
