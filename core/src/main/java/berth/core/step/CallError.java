package berth.core.step;

import berth.core.csi.Code;
import java.time.Instant;

/** A failed call, with secrets struck from its message. */
public record CallError(String rpc, Code code, String message, Instant at) {
    @Override
    public String toString() {
        return rpc + " failed with " + code + ": " + message;
    }
}
