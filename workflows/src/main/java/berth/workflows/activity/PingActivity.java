package berth.workflows.activity;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Served on every task queue. An answer shows that a worker is there and taking tasks. */
@ActivityInterface
public interface PingActivity {
    @ActivityMethod(name = "Ping")
    void ping();
}
