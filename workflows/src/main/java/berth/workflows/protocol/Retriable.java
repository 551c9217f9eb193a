package berth.workflows.protocol;

/** Any workflow that can be stuck has this Signal, for callers that do not care which kind it is. */
public final class Retriable {
    public static final String SIGNAL = "retryNow";

    private Retriable() {}
}
