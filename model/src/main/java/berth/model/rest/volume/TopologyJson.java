package berth.model.rest.volume;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a volume must be reachable from, and where it is preferred, in requests and answers. */
public record TopologyJson(
        @Nullable List<Map<String, String>> required,
        @Nullable List<Map<String, String>> preferred) {}
