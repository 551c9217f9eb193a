package berth.activities.call;

import berth.model.text.Sizes;
import com.google.protobuf.MessageLite;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Optional;

/** How much of a driver's answer berth stores. Temporal ends a workflow whose state outgrows 2 MB. */
public final class AnswerLimits {
    /** CSI allows a map 4 KiB, which real drivers overstep. */
    public static final int VOLUME_BYTES = 64 << 10;

    /** A volume keeps one for each of its nodes. */
    public static final int PUBLISH_CONTEXT_BYTES = 16 << 10;

    /** Of the volumes that one question returns. */
    public static final int LISTED_BYTES = 1 << 20;

    private AnswerLimits() {}

    /** The call has taken effect, and must be undone. */
    static final class TooLarge extends StatusRuntimeException {
        TooLarge(String excess) {
            super(Status.OUT_OF_RANGE.withDescription("the driver answered OK, but " + excess));
        }
    }

    public static Optional<String> excess(String what, long bytes, int most) {
        return bytes <= most
                ? Optional.empty()
                : Optional.of(
                        "%s has %d bytes, and berth stores at most %s".formatted(what, bytes, Sizes.format(most)));
    }

    public static <M extends MessageLite> M require(String what, M answer, int most) {
        excess(what, answer.getSerializedSize(), most).ifPresent(excess -> {
            throw new TooLarge(excess);
        });
        return answer;
    }
}
