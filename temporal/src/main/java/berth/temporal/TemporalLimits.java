package berth.temporal;

import io.grpc.CallOptions;
import io.grpc.Status;

/** Names the setting behind a RESOURCE_EXHAUSTED from Temporal. */
public final class TemporalLimits {
    /** Makes a poll fail as Temporal answers it, where a worker's would look empty. */
    public static final CallOptions.Key<Boolean> SHOW_REFUSALS =
            CallOptions.Key.createWithDefault("show refusals", false);

    private TemporalLimits() {}

    public static boolean isPollerLimit(Status status) {
        return says(status, "concurrent poller limit");
    }

    public static String explain(Status status) {
        String remedy = isPollerLimit(status)
                ? "Raise frontend.namespaceCount, or add a frontend."
                : says(status, "namespace rate limit")
                        ? "Raise frontend.namespaceRPS, or for lists frontend.namespaceRPS.visibility."
                        : "Give it more capacity, or try again later.";
        return "Temporal is at a limit (" + status.getDescription() + "). " + remedy;
    }

    private static boolean says(Status status, String text) {
        return status.getCode() == Status.Code.RESOURCE_EXHAUSTED
                && String.valueOf(status.getDescription()).contains(text);
    }
}
