package berth.api.requests;

import berth.api.answers.OwnerJson;
import berth.api.json.AnsweredWith;
import berth.api.json.Doc;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of an owner. */
@AnsweredWith(OwnerJson.class)
public record OwnerBody(
        @Doc("Starts or renews a lease, of 5s at least.") @Nullable
        Duration lease) {}
