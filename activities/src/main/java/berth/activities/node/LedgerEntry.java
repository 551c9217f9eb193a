package berth.activities.node;

import berth.model.id.VolumeId;
import berth.workflows.ledger.Holding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One volume in a host's ledger.
 *
 * @param mark of the last step that this host acted on, which is kept once nothing is held
 */
public record LedgerEntry(
        int format, VolumeId volume, Instant mark, @Nullable Holding holding) {
    LedgerEntry with(@Nullable Holding other) {
        return new LedgerEntry(format, volume, mark, other);
    }
}
