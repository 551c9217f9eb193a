package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The body of a revert. */
public record RevertBody(
        @JsonPropertyDescription("The snapshot whose data the volume is to have.")
        String snapshot) {}
