package berth.api.answers;

import berth.api.json.Doc;
import berth.model.csi.CallError;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A failed CSI call. */
public record CallErrorJson(
        String rpc,
        @Doc("The gRPC status, such as UNAVAILABLE.") String code,
        @Doc("The driver's words, with secrets struck out.") String message,
        Instant at) {

    static @Nullable CallErrorJson of(@Nullable CallError error) {
        return error == null
                ? null
                : new CallErrorJson(error.rpc(), error.code().name(), error.message(), error.at());
    }
}
