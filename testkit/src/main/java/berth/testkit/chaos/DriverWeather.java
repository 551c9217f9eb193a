package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.Call;
import berth.testkit.driver.Mishap;
import berth.testkit.driver.Rpc;
import io.grpc.Status.Code;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Makes about one call in twelve go wrong. */
final class DriverWeather implements Mishap {
    /** The one code that may make an attach fail. */
    static final Code REFUSAL = Code.PERMISSION_DENIED;

    private static final List<Code> PASSING = List.of(Code.UNAVAILABLE, Code.INTERNAL, Code.UNKNOWN, Code.ABORTED);
    private static final Set<Rpc> REFUSABLE = EnumSet.of(
            Rpc.CONTROLLER_PUBLISH, Rpc.NODE_STAGE, Rpc.NODE_PUBLISH, Rpc.NODE_UNSTAGE, Rpc.CONTROLLER_UNPUBLISH);

    private final Random random;
    private final Duration rpcTimeout;
    private final Tally tally;

    DriverWeather(Random random, Duration rpcTimeout, Tally tally) {
        this.random = random;
        this.rpcTimeout = rpcTimeout;
        this.tally = tally;
    }

    @Override
    public void befall(Call call, Runnable work) throws InterruptedException {
        choose(call).befall(call, work);
    }

    private Mishap choose(Call call) {
        int roll = random.nextInt(1000);
        Code code = PASSING.get(random.nextInt(PASSING.size()));
        if (roll < 20) {
            return counted("error", Mishap.error(code, "injected"));
        }
        if (roll < 40) {
            return counted("error after the work", Mishap.errorAfterWork(code));
        }
        if (roll < 65) {
            return counted("slow call", Mishap.delay(Duration.ofMillis(random.nextInt(1500))));
        }
        if (roll < 70) {
            return counted("hang", Mishap.delay(Duration.ofHours(1)));
        }
        if (roll < 73) {
            return counted("work past the deadline", Mishap.stubbornDelay(rpcTimeout.plusSeconds(2)));
        }
        if (roll < 83 && REFUSABLE.contains(call.rpc())) {
            return counted("refusal", Mishap.error(REFUSAL, "injected"));
        }
        return Mishap.none();
    }

    private Mishap counted(String kind, Mishap mishap) {
        tally.count(Group.DRIVER_FAULTS, kind);
        return mishap;
    }
}
