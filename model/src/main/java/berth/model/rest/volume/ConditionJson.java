package berth.model.rest.volume;

import java.time.Instant;

/** What is wrong with a mount. It is absent from an answer while nothing is known to be. */
public record ConditionJson(boolean abnormal, String message, Instant since) {}
