package berth.model.report;

import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import org.jspecify.annotations.Nullable;

/** One thing that a host's report changed in berth's records, or that it could not settle. */
public record RecoveryEntry(
        Kind kind, NodeId node, @Nullable VolumeId volume, String detail) {
    public enum Kind {
        /** The host holds it, and the records lacked it. */
        ADOPTED,
        /** The records had it, and the host has given it up. */
        DROPPED,
        /** The host still has it, and it is cleaned up after the thaw. */
        RELEASED,
        /** It is left as it is, for an operator. */
        @JsonEnumDefaultValue
        UNSETTLED
    }
}
