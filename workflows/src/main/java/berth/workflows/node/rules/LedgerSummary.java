package berth.workflows.node.rules;

import berth.model.id.VolumeId;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a host's ledger has that the records lack.
 *
 * @param freeze the start of the freeze that it is made for
 * @param volumes those on which the host has acted since the records were made
 * @param askedAt the newest request among their attachments
 */
public record LedgerSummary(
        Instant freeze, List<VolumeId> volumes, @Nullable Instant askedAt) {
    /** An order was lifted if the host took an attachment after it. */
    boolean lifts(Predicate<Instant> givenSince) {
        return askedAt != null && !givenSince.test(askedAt);
    }
}
