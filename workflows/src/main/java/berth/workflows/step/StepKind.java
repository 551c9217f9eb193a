package berth.workflows.step;

import berth.model.csi.CsiRpc;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The units of work that a workflow schedules, each as one activity. */
public enum StepKind {
    RESERVE_ID(Side.CLUSTER, Reply.Verdict.class),
    RELEASE_ID(Side.CLUSTER, Reply.Done.class),
    VALIDATE(Side.CONTROLLER, Reply.Verdict.class, CsiRpc.VALIDATE_VOLUME_CAPABILITIES),
    CREATE(Side.CONTROLLER, Reply.Created.class, CsiRpc.CREATE_VOLUME),
    DELETE(Side.CONTROLLER, Reply.Done.class, CsiRpc.DELETE_VOLUME),
    EXPAND(Side.CONTROLLER, Reply.Expanded.class, CsiRpc.CONTROLLER_EXPAND_VOLUME),
    MODIFY(Side.CONTROLLER, Reply.Done.class, CsiRpc.CONTROLLER_MODIFY_VOLUME),
    CREATE_SNAPSHOT(Side.CONTROLLER, Reply.Snapshotted.class, CsiRpc.CREATE_SNAPSHOT),
    DELETE_SNAPSHOT(Side.CONTROLLER, Reply.Done.class, CsiRpc.DELETE_SNAPSHOT),
    CONTROLLER_PUBLISH(Side.CONTROLLER, Reply.Published.class, CsiRpc.CONTROLLER_PUBLISH_VOLUME),
    CONTROLLER_UNPUBLISH(Side.CONTROLLER, Reply.Done.class, CsiRpc.CONTROLLER_UNPUBLISH_VOLUME),
    // Two calls share an activity where they can, since a round trip to Temporal costs more than most calls.
    STAGE_AND_PUBLISH(Side.NODE, Reply.Mounted.class, CsiRpc.NODE_STAGE_VOLUME, CsiRpc.NODE_PUBLISH_VOLUME),
    PUBLISH(Side.NODE, Reply.Mounted.class, CsiRpc.NODE_PUBLISH_VOLUME),
    NODE_EXPAND(Side.NODE, Reply.Expanded.class, CsiRpc.NODE_EXPAND_VOLUME),
    UNPUBLISH(Side.NODE, Reply.Done.class, CsiRpc.NODE_UNPUBLISH_VOLUME),
    UNPUBLISH_AND_UNSTAGE(Side.NODE, Reply.Done.class, CsiRpc.NODE_UNPUBLISH_VOLUME, CsiRpc.NODE_UNSTAGE_VOLUME),
    UNSTAGE(Side.NODE, Reply.Done.class, CsiRpc.NODE_UNSTAGE_VOLUME);

    /** Which worker runs a step. */
    public enum Side {
        CLUSTER,
        CONTROLLER,
        NODE
    }

    private final Side side;
    private final Class<? extends Reply> replyType;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<CsiRpc> rpcs;

    StepKind(Side side, Class<? extends Reply> replyType, CsiRpc... rpcs) {
        this.side = side;
        this.replyType = replyType;
        this.rpcs = List.of(rpcs);
    }

    public Side side() {
        return side;
    }

    public Class<? extends Reply> replyType() {
        return replyType;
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
