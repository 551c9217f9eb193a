package berth.client.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import berth.client.output.TerminalText;
import berth.client.rest.ApiOptions;
import berth.model.text.InvalidInputException;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * The watchdog's process. It reads lines of {@code OWNER PID MILLISECONDS}, and kills that command's whole tree when
 * the time passes without another line, or when its input ends, which happens however {@code berth run} dies. With
 * {@link #RELEASE} as its argument, it then releases the owner.
 */
final class WatchdogMain {
    static final String RELEASE = "release";

    private static final String END = "";
    /** Each line prompts a look at the tree. This is a little longer than their pace, so that it adds no second one. */
    private static final Duration SILENCE = ProcessTree.OBSERVE_EVERY.plusMillis(500);

    private WatchdogMain() {}

    public static void main(String[] args) throws InterruptedException {
        SignalHandlers.catchAll((name, number) -> {});
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        Thread reader = new Thread(() -> read(lines), "orders");
        reader.setDaemon(true);
        reader.start();
        System.out.println("ready");

        String line = lines.take();
        if (!line.equals(END)) {
            String owner = line.split(" ", -1)[0];
            ProcessTree tree = new ProcessTree(owner);
            watch(tree, line, lines);
            if (tree.kill().isEmpty() && List.of(args).contains(RELEASE)) {
                release(owner);
            }
        }
    }

    private static void release(String owner) {
        try {
            new OwnerRelease(new ApiOptions().connect(), owner, WatchdogMain::note)
                    .ofLeaseless(Duration.ZERO, () -> false);
        } catch (InvalidInputException e) {
            note("The volumes stay attached until `berth owner release " + owner + "`. " + e.getMessage());
        }
    }

    private static void note(String line) {
        System.err.println("berth: " + TerminalText.printable(line));
    }

    private static void watch(ProcessTree tree, String first, BlockingQueue<String> lines) throws InterruptedException {
        String pid = "0";
        long deadline = 0;
        String line = first;
        while (!END.equals(line)) {
            if (line != null) {
                String[] words = line.split(" ", -1);
                deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Long.parseLong(words[2]));
                if (!words[1].equals(pid)) {
                    // Looked up once: the number may be another process's later.
                    pid = words[1];
                    ProcessHandle.of(Long.parseLong(pid)).ifPresent(tree::add);
                }
            }
            tree.observe();
            long left = deadline - System.nanoTime();
            line = lines.poll(Math.min(left, SILENCE.toNanos()), TimeUnit.NANOSECONDS);
            if (line == null && left <= 0) {
                return;
            }
        }
    }

    private static void read(BlockingQueue<String> lines) {
        try {
            new BufferedReader(new InputStreamReader(System.in, US_ASCII))
                    .lines()
                    .forEach(lines::add);
        } finally {
            lines.add(END);
        }
    }
}
