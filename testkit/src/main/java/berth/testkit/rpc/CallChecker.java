package berth.testkit.rpc;

import berth.testkit.rpc.Breach.Kind;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps the call log, and a record of every breach. A breach is also refused, as a careful driver would. */
public final class CallChecker {
    private final List<Breach> breaches = new CopyOnWriteArrayList<>();
    private final List<ReceivedCall> log = new ArrayList<>();
    private final List<ReceivedCall> running = new ArrayList<>();

    /** Records a breach and ends the call unless the rule holds. */
    public void require(boolean rule, ReceivedCall call, Kind kind, String otherwise) {
        if (!rule) {
            throw refuse(call, kind, otherwise);
        }
    }

    public RuntimeException refuse(ReceivedCall call, Kind kind, String detail) {
        note(call, kind, detail);
        Status status = switch (kind) {
            case WRONG_ID -> Status.NOT_FOUND;
            case UNADVERTISED -> Status.UNIMPLEMENTED;
            case MALFORMED, NO_DEADLINE -> Status.INVALID_ARGUMENT;
            case OVERLAP -> Status.ABORTED;
            case PLACEMENT -> Status.RESOURCE_EXHAUSTED;
            case SECOND_WRITER, ORDER, LEAK -> Status.FAILED_PRECONDITION;
        };
        return status.withDescription(detail).asRuntimeException();
    }

    public void note(ReceivedCall call, Kind kind, String detail) {
        breaches.add(new Breach(kind, call.subject(), "%s at %s: %s".formatted(call.step(), call.arrivedAt(), detail)));
    }

    /** Logs a call, and returns the running calls that must end before it starts. */
    public synchronized List<ReceivedCall> arrive(ReceivedCall call) {
        log.add(call);
        if (!call.rpc().changes()) {
            return List.of();
        }
        List<ReceivedCall> earlier =
                running.stream().filter(other -> contend(other, call)).toList();
        earlier.stream()
                .filter(other -> !excused(other, call))
                .forEach(other -> note(call, Kind.OVERLAP, other.step() + " is still running"));
        running.add(call);
        return earlier;
    }

    public synchronized void leave(ReceivedCall call, Status.Code code) {
        running.remove(call);
        call.end(code);
    }

    /** Hosts may work on one volume side by side; the controller does one thing to it at a time. */
    private static boolean contend(ReceivedCall one, ReceivedCall other) {
        boolean bothOnController = one.rpc().onController() && other.rpc().onController();
        return one.subject().equals(other.subject())
                && (bothOnController || one.host().equals(other.host()));
    }

    /**
     * CSI allows overlapping calls when the orchestrator has lost state, as a process has that takes over from a frozen
     * one. That process may repeat the call or turn to another host, but not take the next step on the same host.
     */
    private static boolean excused(ReceivedCall earlier, ReceivedCall later) {
        boolean movesOn = earlier.host().equals(later.host()) && earlier.rpc() != later.rpc();
        return earlier.abandoned() || (!earlier.sharesConnectionWith(later) && !movesOn);
    }

    public synchronized List<ReceivedCall> log() {
        return List.copyOf(log);
    }

    public List<Breach> breaches() {
        return List.copyOf(breaches);
    }
}
