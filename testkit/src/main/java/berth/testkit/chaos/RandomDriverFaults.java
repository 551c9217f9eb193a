package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import io.grpc.Status.Code;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Makes about one call in twelve go wrong. */
final class RandomDriverFaults implements FaultEffect {
    /** The one code that may make an attach fail. */
    static final Code REFUSAL = Code.PERMISSION_DENIED;

    private static final List<Code> TRANSIENT = List.of(Code.UNAVAILABLE, Code.INTERNAL, Code.UNKNOWN, Code.ABORTED);
    private static final Set<Rpc> REFUSABLE = EnumSet.of(
            Rpc.CONTROLLER_PUBLISH, Rpc.NODE_STAGE, Rpc.NODE_PUBLISH, Rpc.NODE_UNSTAGE, Rpc.CONTROLLER_UNPUBLISH);

    private final Random random;
    private final Duration rpcTimeout;
    private final Tally tally;

    RandomDriverFaults(Random random, Duration rpcTimeout, Tally tally) {
        this.random = random;
        this.rpcTimeout = rpcTimeout;
        this.tally = tally;
    }

    @Override
    public void apply(ReceivedCall call, Runnable work) throws InterruptedException {
        choose(call).apply(call, work);
    }

    private FaultEffect choose(ReceivedCall call) {
        int roll = random.nextInt(1000);
        Code code = TRANSIENT.get(random.nextInt(TRANSIENT.size()));
        if (roll < 20) {
            return counted("error", FaultEffect.error(code, "injected"));
        }
        if (roll < 40) {
            return counted("error after the work", FaultEffect.errorAfterWork(code));
        }
        if (roll < 65) {
            return counted("slow call", FaultEffect.delay(Duration.ofMillis(random.nextInt(1500))));
        }
        if (roll < 70) {
            return counted("hang", FaultEffect.delay(Duration.ofHours(1)));
        }
        if (roll < 73) {
            return counted("work past the deadline", FaultEffect.uncancellableDelay(rpcTimeout.plusSeconds(2)));
        }
        if (roll < 83 && REFUSABLE.contains(call.rpc())) {
            return counted("refusal", FaultEffect.error(REFUSAL, "injected"));
        }
        return FaultEffect.none();
    }

    private FaultEffect counted(String kind, FaultEffect effect) {
        tally.count(Group.DRIVER_FAULTS, kind);
        return effect;
    }
}
