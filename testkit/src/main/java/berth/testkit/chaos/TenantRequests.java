package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Sends one tenant's requests until they are decided, and counts the answers. */
final class TenantRequests {
    private static final List<String> WAITS = List.of(TestVolume.NO_WAIT, "?wait=3s", "?wait=3s");
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final Random random;
    private final Tally tally;

    TenantRequests(Random random, Tally tally) {
        this.random = random;
        this.tally = tally;
    }

    /** Sends a request until it is decided. */
    RawResponse acknowledge(String what, Supplier<RawResponse> request) {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        RawResponse answer = counted(what, request.get());
        while (answer.undecided() || awaitsCopy(answer)) {
            pauseOrGiveUp(giveUp, answer::toString);
            answer = counted(what, request.get());
        }
        return answer;
    }

    /** Sends a request until its work is done. It counts as one operation. */
    void finish(String what, Supplier<RawResponse> request) {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        RawResponse answer = acknowledge(what, request);
        while (answer.undecided() || answer.status() == 202) {
            pauseOrGiveUp(giveUp, answer::toString);
            answer = request.get();
        }
        answer.expect(200);
    }

    /** A copy whose request went unanswered keeps its source until that request has expired. */
    private static boolean awaitsCopy(RawResponse answer) {
        return answer.status() == 409 && answer.text("detail").contains("is being cut from");
    }

    RawResponse counted(String what, RawResponse answer) {
        if (answer.status() == 200 || answer.status() == 202) {
            tally.count(Group.OPERATIONS, what);
        } else {
            tally.count(Group.OTHER_ANSWERS, answer.status() == 0 ? "none" : String.valueOf(answer.status()));
        }
        return answer;
    }

    static void pauseOrGiveUp(Instant giveUp, Supplier<String> last) {
        if (Instant.now().isAfter(giveUp)) {
            throw new AssertionError("Stuck: " + last.get());
        }
        Await.letPass(PAUSE);
    }

    String anyWait() {
        return pick(WAITS);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
