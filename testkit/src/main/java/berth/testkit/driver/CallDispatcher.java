package berth.testkit.driver;

import berth.testkit.rpc.Breach.Kind;
import berth.testkit.rpc.CallChecker;
import berth.testkit.rpc.CallerConnection;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.ProtoFields;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import com.google.protobuf.Message;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;

/**
 * Serves the calls of one socket: checks each, applies any fault that matches, and runs its handler.
 *
 * <p>Arrivals and cancellations are noted on the transport's thread. That keeps them in the order of the wire, so a
 * call that follows a cancellation is never mistaken for an overlap.
 */
final class CallDispatcher {
    private static final Duration EARLIER_CALL_WAIT = Duration.ofSeconds(1);

    private final Storage storage;
    private final CallChecker checker;
    private final List<Fault> faults;
    private final Executor threads;
    private final String host;

    /** The host is empty for the controller's socket. */
    CallDispatcher(Storage storage, List<Fault> faults, Executor threads, String host) {
        this.storage = storage;
        this.checker = storage.checker();
        this.faults = faults;
        this.threads = threads;
        this.host = host;
    }

    <Q extends Message, A extends Message> ServerMethodDefinition<Q, A> route(
            MethodDescriptor<Q, A> method, BiFunction<ReceivedCall, Q, A> work) {
        Rpc rpc = Rpc.named(Objects.requireNonNull(method.getBareMethodName()));
        return ServerMethodDefinition.create(method, (wire, headers) -> {
            wire.request(1);
            return new ServerCall.Listener<Q>() {
                @Override
                public void onMessage(Q request) {
                    ReceivedCall call = describe(rpc, request, wire);
                    Context context = Context.current();
                    if (context.getDeadline() == null) {
                        checker.note(call, Kind.NO_DEADLINE, "it could hang for ever");
                    }
                    context.addListener(ended -> abandonIfRunning(call), Runnable::run);
                    List<ReceivedCall> earlier = checker.arrive(call);
                    threads.execute(() -> answer(call, earlier, wire, work, request));
                }
            };
        });
    }

    private static void abandonIfRunning(ReceivedCall call) {
        if (call.outcome().isEmpty()) {
            call.abandon();
        }
    }

    private ReceivedCall describe(Rpc rpc, Message request, ServerCall<?, ?> wire) {
        String where = host.isEmpty() ? storage.hostName(ProtoFields.text(request, "node_id")) : host;
        CallerConnection connection =
                Objects.requireNonNull(wire.getAttributes().get(CallerConnection.KEY));
        return new ReceivedCall(rpc, storage.subjectOf(request), where, request, connection);
    }

    private <Q, A> void answer(
            ReceivedCall call,
            List<ReceivedCall> earlier,
            ServerCall<Q, A> wire,
            BiFunction<ReceivedCall, Q, A> work,
            Q request) {
        AtomicReference<A> answer = new AtomicReference<>(emptyAnswer(wire.getMethodDescriptor()));
        Status status = serve(call, earlier, () -> answer.set(work.apply(call, request)));
        // Before the answer leaves, or the caller's next call could seem to overlap this one.
        checker.leave(call, status.getCode());
        if (status.isOk()) {
            wire.sendHeaders(new Metadata());
            wire.sendMessage(answer.get());
        }
        wire.close(status, new Metadata());
    }

    private Status serve(ReceivedCall call, List<ReceivedCall> earlier, Runnable work) {
        try {
            for (ReceivedCall other : earlier) {
                if (!other.awaitEnd(EARLIER_CALL_WAIT)) {
                    return Status.ABORTED.withDescription(other.step() + " is still running");
                }
            }
            checker.require(call.rpc().offeredBy(storage.features()), call, Kind.UNADVERTISED, "it is not offered");
            effectFor(call)
                    .apply(
                            call,
                            () -> storage.exclusively(() -> {
                                if (!call.pluginRunning()) {
                                    // The plugin was stopped while this call waited, and a dead process does no work.
                                    throw Status.UNAVAILABLE.asRuntimeException();
                                }
                                storage.authenticate(call);
                                work.run();
                            }));
            return Status.OK;
        } catch (StatusRuntimeException e) {
            return e.getStatus();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Status.UNAVAILABLE.withDescription("the driver is closing");
        } catch (RuntimeException e) {
            return Status.INTERNAL.withDescription("the test driver failed: " + e);
        }
    }

    private FaultEffect effectFor(ReceivedCall call) {
        for (Fault fault : faults) {
            if (fault.claim(call)) {
                return fault.effect();
            }
        }
        return FaultEffect.none();
    }

    private static <A> A emptyAnswer(MethodDescriptor<?, A> method) {
        return Objects.requireNonNull(
                ((MethodDescriptor.PrototypeMarshaller<A>) method.getResponseMarshaller()).getMessagePrototype());
    }
}
