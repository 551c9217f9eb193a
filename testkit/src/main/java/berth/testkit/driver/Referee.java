package berth.testkit.driver;

import berth.testkit.driver.Breach.Kind;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps the call log, and a record of every breach. A breach is also refused, as a careful driver would. */
final class Referee {
    private final List<Breach> breaches = new CopyOnWriteArrayList<>();
    private final List<Call> log = new ArrayList<>();
    private final List<Call> running = new ArrayList<>();

    /** Records a breach and ends the call unless the rule holds. */
    void require(boolean rule, Call call, Kind kind, String otherwise) {
        if (!rule) {
            throw refuse(call, kind, otherwise);
        }
    }

    RuntimeException refuse(Call call, Kind kind, String detail) {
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

    void note(Call call, Kind kind, String detail) {
        breaches.add(new Breach(kind, call.subject(), "%s at %s: %s".formatted(call.step(), call.arrivedAt(), detail)));
    }

    /** Logs a call, and returns the running ones that it has to follow. */
    synchronized List<Call> arrive(Call call) {
        log.add(call);
        if (!call.rpc().changes()) {
            return List.of();
        }
        List<Call> earlier =
                running.stream().filter(other -> contend(other, call)).toList();
        earlier.stream()
                .filter(other -> !excused(other, call))
                .forEach(other -> note(call, Kind.OVERLAP, other.step() + " is still running"));
        running.add(call);
        return earlier;
    }

    synchronized void leave(Call call, Status.Code code) {
        running.remove(call);
        call.end(code);
    }

    /** Hosts may work on one volume side by side; the controller does one thing to it at a time. */
    private static boolean contend(Call one, Call other) {
        boolean bothOnController = one.rpc().onController() && other.rpc().onController();
        return one.subject().equals(other.subject())
                && (bothOnController || one.host().equals(other.host()));
    }

    /**
     * CSI excuses overlap after lost state. A second process that takes over from a frozen one has lost it, and may
     * repeat the call or turn to another host. It may not move on to the next step on the same host.
     */
    private static boolean excused(Call earlier, Call later) {
        boolean movesOn = earlier.host().equals(later.host()) && earlier.rpc() != later.rpc();
        return earlier.abandoned() || (!earlier.sharesConnectionWith(later) && !movesOn);
    }

    synchronized List<Call> log() {
        return List.copyOf(log);
    }

    List<Breach> breaches() {
        return List.copyOf(breaches);
    }
}
