package berth.activities.cluster;

import static java.util.Objects.requireNonNull;

import berth.activities.call.ActivityHeartbeat;
import berth.activities.call.FreezeGate;
import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.text.Durations;
import berth.temporal.Threads;
import berth.workflows.activity.FenceActivities;
import berth.workflows.protocol.StepReports;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import com.google.common.base.CharMatcher;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Context;
import io.temporal.failure.ApplicationFailure;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Runs the operator's command that turns a host off, without a shell. */
public final class FenceCommand implements FenceActivities {
    private static final int LAST_WORDS = 300;

    private final List<String> command;
    private final Duration timeout;
    private final BooleanSupplier required;
    private final FreezeGate gate;

    /** {@code command} is empty if this worker has none. {@code required} tells whether the cluster has one. */
    public FenceCommand(List<String> command, Duration timeout, BooleanSupplier required, FreezeGate gate) {
        this.gate = gate;
        this.command = command;
        this.timeout = timeout;
        this.required = required;
    }

    @Override
    public Reply.Fenced runFenceCommand(Call.AboutNode call) {
        gate.holds(StepKind.FENCE_COMMAND, call.window()).ifPresent(why -> {
            throw failure(call, Code.ABORTED, why);
        });
        if (command.isEmpty() && required.getAsBoolean()) {
            throw failure(
                    call,
                    Code.FAILED_PRECONDITION,
                    "the cluster worker that took it has no --fence-command. Give every one the same.");
        }
        if (!command.isEmpty()) {
            ActivityHeartbeat.during(() -> run(call));
        }
        return new Reply.Fenced(!command.isEmpty());
    }

    private boolean run(Call.AboutNode call) {
        // The fence may since have been lifted, and the host be in use.
        if (Instant.now().isAfter(call.window().sendBy())) {
            throw failure(call, Code.DEADLINE_EXCEEDED, "the time for starting it had passed.");
        }
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectInput(new File("/dev/null"));
        // The worker's own settings may hold Temporal's API key.
        builder.environment().keySet().removeIf(name -> name.startsWith("BERTH_"));
        builder.environment()
                .putAll(Map.of(
                        "BERTH_CLUSTER",
                        call.cluster().value(),
                        "BERTH_NODE",
                        call.node().value()));
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw failure(call, Code.NOT_FOUND, String.valueOf(e.getMessage()));
        }
        AtomicReference<String> output = new AtomicReference<>("");
        Thread reader = Threads.start("fence-command", () -> keepLastWords(process, output));
        Context.current().addListener(cancelled -> kill(process), Runnable::run);
        boolean ended = process.onExit()
                .thenApply(same -> true)
                .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        kill(process);
        Uninterruptibles.joinUninterruptibly(reader, Duration.ofSeconds(1));
        if (ended && process.exitValue() == 0) {
            return true;
        }
        String outcome =
                ended ? "it exited with " + process.exitValue() : "it did not end within " + Durations.format(timeout);
        String words = CharMatcher.javaIsoControl()
                .replaceFrom(requireNonNull(output.get()), ' ')
                .strip();
        throw failure(
                call,
                ended ? Code.INTERNAL : Code.DEADLINE_EXCEEDED,
                words.isEmpty() ? outcome : outcome + ": " + words);
    }

    private static void keepLastWords(Process process, AtomicReference<String> output) {
        char[] chunk = new char[LAST_WORDS];
        try (Reader in = process.inputReader(StandardCharsets.UTF_8)) {
            for (int read = in.read(chunk); read >= 0; read = in.read(chunk)) {
                String text = output.get() + new String(chunk, 0, read);
                output.set(text.substring(Math.max(0, text.length() - LAST_WORDS)));
            }
        } catch (IOException killed) {
            output.set(output.get() + "...");
        }
    }

    private static void kill(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> children = process.descendants().toList();
            process.toHandle().destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static ApplicationFailure failure(Call.AboutNode call, Code code, String message) {
        CallError error = new CallError(StepKind.FENCE_COMMAND.activityType(), code, message, Instant.now());
        return StepReports.toFailure(
                new StepFailure(StepFailure.Cause.ANSWERED, error, 1, 0, 0, false, false, null),
                "node " + call.node(),
                true);
    }
}
