package berth.workflows.entity;

import static org.assertj.core.api.Assertions.assertThat;

import berth.core.csi.Code;
import berth.core.csi.CsiRpc;
import berth.core.step.StepKind;
import berth.workflows.api.ClusterActivities;
import berth.workflows.api.ControllerActivities;
import berth.workflows.api.NodeActivities;
import io.temporal.activity.ActivityMethod;
import io.temporal.common.RetryOptions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PoliciesTest {
    private static final Set<Code> RETRIABLE = EnumSet.of(
            Code.CANCELLED, Code.UNKNOWN, Code.DEADLINE_EXCEEDED, Code.ABORTED, Code.INTERNAL, Code.UNAVAILABLE);

    @ParameterizedTest
    @EnumSource
    void everyCodeOfEveryCallIsRetriedOrInDoNotRetry(CsiRpc rpc) {
        RetryOptions policy = Policies.retriesFor(List.of(rpc));
        assertThat(policy.getMaximumAttempts()).isEqualTo(3);
        for (Code code : Code.values()) {
            boolean retried = RETRIABLE.contains(code) && !(rpc == CsiRpc.LIST_VOLUMES && code == Code.ABORTED);
            assertThat(List.of(policy.getDoNotRetry()).contains(code.name()))
                    .as("%s, %s", rpc, code)
                    .isEqualTo(!retried);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyStepHasAnActivityOfItsNameAndReplyAndHearsOfLostAttempts(StepKind kind) {
        Class<?> activities = switch (kind.side()) {
            case CLUSTER -> ClusterActivities.class;
            case CONTROLLER -> ControllerActivities.class;
            case NODE -> NodeActivities.class;
        };
        assertThat(activities.getMethods())
                .filteredOn(method ->
                        method.getAnnotation(ActivityMethod.class).name().equals(kind.activityType()))
                .singleElement()
                .matches(method -> method.getReturnType() == kind.replyType());
        assertThat(Policies.retriesFor(kind.rpcs()).getDoNotRetry())
                .contains("TemporalTimeout:Heartbeat", "TemporalTimeout:StartToClose");
    }
}
