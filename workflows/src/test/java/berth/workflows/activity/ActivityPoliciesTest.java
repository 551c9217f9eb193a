package berth.workflows.activity;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.workflows.step.StepKind;
import io.temporal.activity.ActivityMethod;
import io.temporal.common.RetryOptions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ActivityPoliciesTest {
    private static final Set<Code> RETRIABLE = EnumSet.of(
            Code.CANCELLED, Code.UNKNOWN, Code.DEADLINE_EXCEEDED, Code.ABORTED, Code.INTERNAL, Code.UNAVAILABLE);

    @ParameterizedTest
    @EnumSource
    void everyCodeOfEveryCallIsRetriedOrInDoNotRetry(CsiRpc rpc) {
        RetryOptions policy = ActivityPolicies.retriesFor(List.of(rpc));
        assertThat(policy.getMaximumAttempts()).isEqualTo(3);
        for (Code code : Code.values()) {
            boolean retried = RETRIABLE.contains(code) && !(rpc == CsiRpc.LIST_VOLUMES && code == Code.ABORTED);
            assertThat(List.of(policy.getDoNotRetry()).contains(code.name()))
                    .as("%s, %s", rpc, code)
                    .isEqualTo(!retried);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "UNKNOWN", mode = EnumSource.Mode.EXCLUDE)
    void everyStepHasAnActivityOfItsNameAndHearsOfLostAttempts(StepKind kind) {
        Class<?> activities = switch (kind.side()) {
            case CLUSTER ->
                switch (kind) {
                    case FENCE_COMMAND -> FenceActivities.class;
                    case SYNC_SCHEDULE, RUN_SCHEDULE -> ScheduleActivities.class;
                    default -> ClusterActivities.class;
                };
            case CONTROLLER -> ControllerActivities.class;
            case NODE -> NodeActivities.class;
        };
        assertThat(activities.getMethods())
                .filteredOn(method ->
                        method.getAnnotation(ActivityMethod.class).name().equals(kind.activityType()))
                .hasSize(1);
        assertThat(ActivityPolicies.retriesFor(kind.rpcs()).getDoNotRetry())
                .contains("TemporalTimeout:Heartbeat", "TemporalTimeout:StartToClose");
    }
}
