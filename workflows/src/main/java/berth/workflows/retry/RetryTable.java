package berth.workflows.retry;

import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What each gRPC code leads to, for each call. Every retry policy derives from this one table. */
public final class RetryTable {
    /** The attempts that an activity makes before its workflow requeues it. */
    public static final int ATTEMPTS_PER_ROUND = 3;

    private static final Duration FIRST_BACKOFF = Duration.ofSeconds(1);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);

    public enum Action {
        /** Resent within the round, and then requeued. */
        RETRY,
        /** Tried again on a durable timer. */
        REQUEUE,
        /** Still owed, with no timer: tried again when the plugin restarts or an operator asks. */
        PARK,
        /** The request fails, once all that may have taken effect is undone. */
        FAIL,
        /** Done if nothing is mounted at the path, else requeued. */
        VERIFY,
        /** Counts as success. */
        DONE
    }

    /** The action, and whether the failed attempt may have changed anything. */
    public record Rule(Action action, boolean mayHaveActed) {}

    private RetryTable() {}

    public static Rule rule(CsiRpc rpc, Code code) {
        return exception(rpc, code).orElseGet(() -> general(code, rpc.undoes()));
    }

    /** The rule for calls that have none of their own for this code. */
    public static Rule general(Code code, boolean undoing) {
        return switch (code) {
            case CANCELLED, UNKNOWN, DEADLINE_EXCEEDED, ABORTED, INTERNAL, UNAVAILABLE -> new Rule(Action.RETRY, true);
            case RESOURCE_EXHAUSTED -> new Rule(Action.REQUEUE, true);
            case FAILED_PRECONDITION, NOT_FOUND, PERMISSION_DENIED, UNAUTHENTICATED ->
                new Rule(undoing ? Action.REQUEUE : Action.FAIL, false);
            case INVALID_ARGUMENT, ALREADY_EXISTS, OUT_OF_RANGE, UNIMPLEMENTED ->
                new Rule(undoing ? Action.PARK : Action.FAIL, false);
            case DATA_LOSS -> new Rule(undoing ? Action.REQUEUE : Action.FAIL, true);
        };
    }

    /** Where the specification or real drivers give a code another meaning for one call. */
    public static Optional<Rule> exception(CsiRpc rpc, Code code) {
        Map<Code, Rule> rules = switch (rpc) {
            case CONTROLLER_PUBLISH_VOLUME -> Map.of(Code.FAILED_PRECONDITION, new Rule(Action.REQUEUE, false));
            case NODE_STAGE_VOLUME, NODE_PUBLISH_VOLUME ->
                Map.of(
                        Code.NOT_FOUND,
                        new Rule(Action.REQUEUE, false),
                        Code.FAILED_PRECONDITION,
                        new Rule(Action.FAIL, true));
            case NODE_UNPUBLISH_VOLUME, NODE_UNSTAGE_VOLUME -> Map.of(Code.NOT_FOUND, new Rule(Action.VERIFY, true));
            case DELETE_VOLUME, DELETE_SNAPSHOT -> Map.of(Code.NOT_FOUND, new Rule(Action.DONE, false));
            case VALIDATE_VOLUME_CAPABILITIES -> Map.of(Code.UNIMPLEMENTED, new Rule(Action.DONE, false));
            case CREATE_SNAPSHOT -> Map.of(Code.RESOURCE_EXHAUSTED, new Rule(Action.FAIL, true));
            case LIST_VOLUMES -> Map.of(Code.ABORTED, new Rule(Action.FAIL, false));
            default -> Map.of();
        };
        return Optional.ofNullable(rules.get(code));
    }

    /** The codes that an activity making these calls must not retry. */
    public static List<Code> codesThatEndRound(List<CsiRpc> rpcs) {
        return Arrays.stream(Code.values())
                .filter(code -> rpcs.stream().anyMatch(rpc -> rule(rpc, code).action() != Action.RETRY))
                .toList();
    }

    /**
     * Whether this answer to a create shows that nothing of that name exists. A driver returns what it has already
     * made, so a refusal does, unless the driver never looked or has lost track.
     */
    public static boolean provesAbsence(CsiRpc create, Code code) {
        return rule(create, code).action() == Action.FAIL
                && code != Code.PERMISSION_DENIED
                && code != Code.UNAUTHENTICATED
                && code != Code.DATA_LOSS;
    }

    /** The wait after the given round, counted from 1. */
    public static Duration backoff(int round) {
        Duration doubled = FIRST_BACKOFF.multipliedBy(1L << Math.min(round - 1, 20));
        return doubled.compareTo(LONGEST_BACKOFF) < 0 ? doubled : LONGEST_BACKOFF;
    }
}
