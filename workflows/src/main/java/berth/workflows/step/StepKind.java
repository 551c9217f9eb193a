package berth.workflows.step;

import berth.model.csi.CsiRpc;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The units of work that a workflow schedules, each as one activity. */
public enum StepKind {
    RESERVE_ID(Side.CLUSTER),
    RELEASE_ID(Side.CLUSTER),
    VALIDATE(Side.CONTROLLER, CsiRpc.VALIDATE_VOLUME_CAPABILITIES),
    CREATE(Side.CONTROLLER, CsiRpc.CREATE_VOLUME),
    DELETE(Side.CONTROLLER, CsiRpc.DELETE_VOLUME),
    EXPAND(Side.CONTROLLER, CsiRpc.CONTROLLER_EXPAND_VOLUME),
    MODIFY(Side.CONTROLLER, CsiRpc.CONTROLLER_MODIFY_VOLUME),
    CREATE_SNAPSHOT(Side.CONTROLLER, CsiRpc.CREATE_SNAPSHOT),
    DELETE_SNAPSHOT(Side.CONTROLLER, CsiRpc.DELETE_SNAPSHOT),
    CONTROLLER_PUBLISH(Side.CONTROLLER, CsiRpc.CONTROLLER_PUBLISH_VOLUME),
    CONTROLLER_UNPUBLISH(Side.CONTROLLER, CsiRpc.CONTROLLER_UNPUBLISH_VOLUME),
    // Two calls share an activity where they can, since a round trip to Temporal costs more than most calls.
    STAGE_AND_PUBLISH(Side.NODE, CsiRpc.NODE_STAGE_VOLUME, CsiRpc.NODE_PUBLISH_VOLUME),
    PUBLISH(Side.NODE, CsiRpc.NODE_PUBLISH_VOLUME),
    NODE_EXPAND(Side.NODE, CsiRpc.NODE_EXPAND_VOLUME),
    UNPUBLISH(Side.NODE, CsiRpc.NODE_UNPUBLISH_VOLUME),
    UNPUBLISH_AND_UNSTAGE(Side.NODE, CsiRpc.NODE_UNPUBLISH_VOLUME, CsiRpc.NODE_UNSTAGE_VOLUME),
    UNSTAGE(Side.NODE, CsiRpc.NODE_UNSTAGE_VOLUME),
    // Chores. Their kinds are never stored, since 0.1.0 could not read them.
    FENCE_COMMAND(Side.CLUSTER),
    FIND_CLAIMS(Side.CLUSTER),
    CHECK_FREEZE(Side.CLUSTER),
    ANNOUNCE_SETTINGS(Side.CLUSTER),
    CHECK_CLAIMS(Side.CLUSTER),
    WAKE_WAITERS(Side.CLUSTER),
    REVERT(Side.CLUSTER),
    SYNC_SCHEDULE(Side.CLUSTER),
    RUN_SCHEDULE(Side.CLUSTER),

    /** How a step of a newer berth reads. It is never scheduled. */
    @JsonEnumDefaultValue
    UNKNOWN(Side.CLUSTER);

    /** Which worker runs a step. */
    public enum Side {
        CLUSTER,
        CONTROLLER,
        NODE
    }

    private final Side side;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<CsiRpc> rpcs;

    StepKind(Side side, CsiRpc... rpcs) {
        this.side = side;
        this.rpcs = List.of(rpcs);
    }

    public Side side() {
        return side;
    }

    /** The calls, in the order in which they are made. */
    public List<CsiRpc> rpcs() {
        return rpcs;
    }

    public boolean undoes() {
        return this == RELEASE_ID || rpcs.stream().anyMatch(CsiRpc::undoes);
    }

    /** The name in workflow histories. */
    public String activityType() {
        return switch (this) {
            case RESERVE_ID -> "ReserveExternalId";
            case RELEASE_ID -> "ReleaseExternalId";
            case FENCE_COMMAND -> "RunFenceCommand";
            case FIND_CLAIMS -> "FindClaims";
            case CHECK_FREEZE -> "CheckFreeze";
            case ANNOUNCE_SETTINGS -> "AnnounceSettings";
            case CHECK_CLAIMS -> "CheckClaims";
            case WAKE_WAITERS -> "WakeWaiters";
            case REVERT -> "RevertVolume";
            case SYNC_SCHEDULE -> "SyncSchedule";
            case RUN_SCHEDULE -> "RunSchedule";
            case UNKNOWN -> "UnknownStep";
            default -> rpcs.stream().map(CsiRpc::wireName).collect(Collectors.joining("+"));
        };
    }

    /** The name of the call that follows {@code finished} others. */
    public String callName(int finished) {
        return rpcs.isEmpty() ? activityType() : rpcs.get(finished).wireName();
    }

    public static Optional<StepKind> ofActivityType(String type) {
        return Arrays.stream(values())
                .filter(kind -> kind.activityType().equals(type))
                .findFirst();
    }
}
