package berth.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedReadsTest {
    @Test
    void thoseWhoAskDuringAReadShareTheNextOne() throws InterruptedException {
        SharedReads shared = new SharedReads();
        AtomicInteger reads = new AtomicInteger();
        Semaphore mayEnd = new Semaphore(0);
        Queue<Integer> answers = new ConcurrentLinkedQueue<>();
        Runnable caller = () -> answers.add(shared.read("volumes", () -> {
            int number = reads.incrementAndGet();
            mayEnd.acquireUninterruptibly();
            return number;
        }));
        List<Thread> callers = new ArrayList<>(List.of(Threads.start("first", caller)));
        await().until(() -> reads.get() == 1);
        IntStream.range(0, 20).forEach(i -> callers.add(Threads.start("later", caller)));
        await().until(() -> callers.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));

        mayEnd.release(callers.size());
        for (Thread thread : callers) {
            thread.join();
        }

        assertThat(reads).hasValue(2);
        assertThat(answers).containsOnlyOnce(1).hasSize(21);
    }

    @Test
    void aRecentReadIsKeptAndAFailureIsNot() {
        RecentReads<String, Integer> recent = new RecentReads<>(Duration.ofHours(1));

        assertThatThrownBy(() -> recent.get("node", () -> {
                    throw new NoAnswer();
                }))
                .isInstanceOf(NoAnswer.class);
        assertThat(recent.get("node", () -> 1)).isEqualTo(1);
        assertThat(recent.get("node", () -> 2)).isEqualTo(1);
        recent.forget("node");
        assertThat(recent.get("node", () -> 3)).isEqualTo(3);
    }
}
