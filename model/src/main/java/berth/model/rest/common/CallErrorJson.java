package berth.model.rest.common;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;

/** A failed CSI call. */
public record CallErrorJson(
        String rpc,

        @JsonPropertyDescription("The gRPC status, such as UNAVAILABLE.")
        String code,

        @JsonPropertyDescription("The driver's words, with secrets struck out.")
        String message,

        Instant at) {}
