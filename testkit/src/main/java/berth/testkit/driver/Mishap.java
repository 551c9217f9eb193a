package berth.testkit.driver;

import io.grpc.Status;
import java.time.Duration;

/** What happens to a call in place of simply being served. One that never runs the work answers an empty OK. */
@FunctionalInterface
public interface Mishap {
    void befall(Call call, Runnable work) throws InterruptedException;

    static Mishap none() {
        return (call, work) -> work.run();
    }

    /** Answers with an error and does nothing. */
    static Mishap error(Status.Code code, String message) {
        return (call, work) -> {
            throw code.toStatus().withDescription(message).asRuntimeException();
        };
    }

    /** Does the work, then answers with an error: to the caller, the answer was lost. */
    static Mishap errorAfterWork(Status.Code code) {
        return (call, work) -> {
            work.run();
            error(code, "injected after the work").befall(call, work);
        };
    }

    /** Starts late, or never if the caller gives up first. */
    static Mishap delay(Duration delay) {
        return (call, work) -> {
            if (call.awaitAbandoned(delay)) {
                throw Status.CANCELLED.asRuntimeException();
            }
            work.run();
        };
    }

    /** Starts late even if the caller has given up. Calls that come meanwhile get ABORTED. */
    static Mishap stubbornDelay(Duration delay) {
        return (call, work) -> {
            Thread.sleep(delay.toMillis());
            work.run();
        };
    }

    /** Answers OK and does nothing. */
    static Mishap lie() {
        return (call, work) -> {};
    }
}
