package berth.workflows.step;

import java.time.Duration;
import java.util.List;

/**
 * What a plugin's settings mean for one step.
 *
 * @param timeouts the deadline of each of its calls, in their order
 */
public record CallPolicy(List<Duration> timeouts, boolean serial, boolean checkAnswers) {
    public CallPolicy {
        timeouts = List.copyOf(timeouts);
    }
}
