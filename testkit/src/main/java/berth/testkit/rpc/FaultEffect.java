package berth.testkit.rpc;

import io.grpc.Status;
import java.time.Duration;

/** What a fault does to a call. If the effect neither runs the work nor throws, the call gets an empty OK. */
@FunctionalInterface
public interface FaultEffect {
    void apply(ReceivedCall call, Runnable work) throws InterruptedException;

    static FaultEffect none() {
        return (call, work) -> work.run();
    }

    /** Answers with an error and does nothing. */
    static FaultEffect error(Status.Code code, String message) {
        return (call, work) -> {
            throw code.toStatus().withDescription(message).asRuntimeException();
        };
    }

    /** Does the work, then answers with an error: to the caller, the answer was lost. */
    static FaultEffect errorAfterWork(Status.Code code) {
        return (call, work) -> {
            work.run();
            error(code, "injected after the work").apply(call, work);
        };
    }

    /** Starts late, or never if the caller gives up first. */
    static FaultEffect delay(Duration delay) {
        return (call, work) -> {
            if (call.awaitAbandoned(delay)) {
                throw Status.CANCELLED.asRuntimeException();
            }
            work.run();
        };
    }

    /** Starts late even if the caller has given up. Calls that come meanwhile get ABORTED. */
    static FaultEffect uncancellableDelay(Duration delay) {
        return (call, work) -> {
            Thread.sleep(delay.toMillis());
            work.run();
        };
    }

    /** Answers OK and does nothing. */
    static FaultEffect falseSuccess() {
        return (call, work) -> {};
    }
}
