package berth.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.problem.Refusal;
import io.grpc.Status;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class TemporalCallsTest {
    @Test
    void aMissingWorkflowIsSeenThroughANestedCall() {
        assertThat(TemporalCalls.ifFound(() -> TemporalCalls.call(failing(Status.NOT_FOUND))))
                .isEmpty();
    }

    @Test
    void noOtherFailureReadsAsAMissingWorkflow() {
        assertThatThrownBy(() -> TemporalCalls.ifFound(() -> TemporalCalls.call(failing(Status.INTERNAL))))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("INTERNAL");
    }

    private static Supplier<String> failing(Status status) {
        return () -> {
            throw status.asRuntimeException();
        };
    }
}
