package berth.model.rest.common;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a list. */
public record ListJson<T>(
        List<T> items,

        @JsonPropertyDescription("Pass it as ?after= for the next page. Absent on the last.") @Nullable
        String next) {}
