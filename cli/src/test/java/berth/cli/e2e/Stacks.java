package berth.cli.e2e;

import berth.cli.recording.HistoryFiles;
import berth.cli.temporal.TemporalBinary;
import berth.testkit.stack.Stack;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Starts stacks of this checkout, or of the build whose launcher {@code -Dberth.launcher} names. With
 * {@code -Dberth.record=NAME}, each saves its workflow histories in {@code cli/target/histories/NAME} when it closes.
 */
public final class Stacks {
    static final String FAST_PROBES = "--probe-interval=1s";

    /** An undo waits this long after a lost attempt, as on an overloaded machine. The default would outlast a test. */
    static final String SHORT_CALLS = "--rpc-timeout=15s";

    /** Fair, or the slowest scenarios, which ask first, would start last. */
    private static final Lock STARTING = new ReentrantLock(true);

    private Stacks() {}

    interface Turn extends AutoCloseable {
        @Override
        void close();
    }

    /** Held while processes start, a few at a time, so that scenarios which are already running keep some CPU. */
    static Turn turnToStart() {
        STARTING.lock();
        return STARTING::unlock;
    }

    public static Stack start() {
        return start(List.of(), false);
    }

    public static Stack start(List<String> temporalSettings, boolean distant, String... apiFlags) {
        Path root = Path.of(System.getProperty("berth.root"));
        Stack stack = Stack.start(
                root.resolve(System.getProperty("berth.launcher", "berth")),
                new Stack.Temporal(TemporalBinary.find(), temporalSettings, distant),
                apiFlags);
        String recording = System.getProperty("berth.record");
        if (recording != null) {
            stack.onClose(temporal -> HistoryFiles.saveEveryRun(
                    temporal, root.resolve(HistoryFiles.RECORDED).resolve(recording)));
        }
        return stack;
    }
}
