package berth.client.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * The guard's process. It reads lines of {@code OWNER PID MILLISECONDS}, and kills that command's whole tree when the
 * time passes without another line, or when its input ends, as it does however {@code berth run} dies.
 */
final class GuardMain {
    private static final String END = "";

    private GuardMain() {}

    public static void main(String[] args) throws InterruptedException {
        Signals.catchAll((name, number) -> {});
        BlockingQueue<String> orders = new LinkedBlockingQueue<>();
        Thread reader = new Thread(() -> read(orders), "orders");
        reader.setDaemon(true);
        reader.start();
        System.out.println("ready");

        String order = orders.take();
        if (!order.equals(END)) {
            ProcessTree tree = new ProcessTree(order.split(" ", -1)[0]);
            watch(tree, order, orders);
            tree.kill();
        }
    }

    private static void watch(ProcessTree tree, String first, BlockingQueue<String> orders)
            throws InterruptedException {
        String pid = "0";
        long deadline = 0;
        String order = first;
        while (!END.equals(order)) {
            if (order != null) {
                String[] words = order.split(" ", -1);
                deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Long.parseLong(words[2]));
                if (!words[1].equals(pid)) {
                    // Looked up once: the number may be another process's later.
                    pid = words[1];
                    ProcessHandle.of(Long.parseLong(pid)).ifPresent(tree::add);
                }
            }
            tree.observe();
            long left = deadline - System.nanoTime();
            order = orders.poll(Math.min(left, ProcessTree.OBSERVE_EVERY.toNanos()), TimeUnit.NANOSECONDS);
            if (order == null && left <= 0) {
                return;
            }
        }
    }

    private static void read(BlockingQueue<String> orders) {
        try {
            new BufferedReader(new InputStreamReader(System.in, US_ASCII))
                    .lines()
                    .forEach(orders::add);
        } finally {
            orders.add(END);
        }
    }
}
