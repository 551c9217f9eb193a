package berth.model.csi;

import java.time.Instant;

/** A failed call, with secrets struck from its message. */
public record CallError(String rpc, Code code, String message, Instant at) {
    /** The message, ending in a full stop. */
    public String sentence() {
        return message.endsWith(".") ? message : message + ".";
    }

    @Override
    public String toString() {
        return rpc + " failed with " + code + ": " + message;
    }
}
