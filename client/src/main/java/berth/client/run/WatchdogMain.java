package berth.client.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * The watchdog's process. It reads lines of {@code OWNER PID MILLISECONDS}, and kills that command's whole tree when
 * the time passes without another line, or when its input ends, which happens however {@code berth run} dies.
 */
final class WatchdogMain {
    private static final String END = "";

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
            ProcessTree tree = new ProcessTree(line.split(" ", -1)[0]);
            watch(tree, line, lines);
            tree.kill();
        }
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
            line = lines.poll(Math.min(left, ProcessTree.OBSERVE_EVERY.toNanos()), TimeUnit.NANOSECONDS);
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
