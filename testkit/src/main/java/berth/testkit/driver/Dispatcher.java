package berth.testkit.driver;

import berth.testkit.driver.Breach.Kind;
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
 * Takes each call of one socket past the referee and the faults to the code that serves it.
 *
 * <p>Arrivals and cancellations are noted on the transport's thread. That keeps them in the order of the wire, so a
 * call that follows a cancellation is never mistaken for an overlap.
 */
final class Dispatcher {
    private static final Duration PATIENCE_WITH_EARLIER_CALL = Duration.ofSeconds(1);

    private final Storage storage;
    private final Referee referee;
    private final List<Fault> faults;
    private final Executor threads;
    private final String host;

    /** The host is empty for the controller's socket. */
    Dispatcher(Storage storage, List<Fault> faults, Executor threads, String host) {
        this.storage = storage;
        this.referee = storage.referee();
        this.faults = faults;
        this.threads = threads;
        this.host = host;
    }

    <Q extends Message, A extends Message> ServerMethodDefinition<Q, A> route(
            MethodDescriptor<Q, A> method, BiFunction<Call, Q, A> work) {
        Rpc rpc = Rpc.named(Objects.requireNonNull(method.getBareMethodName()));
        return ServerMethodDefinition.create(method, (wire, headers) -> {
            wire.request(1);
            return new ServerCall.Listener<Q>() {
                @Override
                public void onMessage(Q request) {
                    Call call = describe(rpc, request, wire);
                    Context context = Context.current();
                    if (context.getDeadline() == null) {
                        referee.note(call, Kind.NO_DEADLINE, "it could hang for ever");
                    }
                    context.addListener(ended -> abandonIfRunning(call), Runnable::run);
                    List<Call> earlier = referee.arrive(call);
                    threads.execute(() -> answer(call, earlier, wire, work, request));
                }
            };
        });
    }

    private static void abandonIfRunning(Call call) {
        if (call.outcome().isEmpty()) {
            call.abandon();
        }
    }

    private Call describe(Rpc rpc, Message request, ServerCall<?, ?> wire) {
        String where = host.isEmpty() ? storage.hostName(Fields.text(request, "node_id")) : host;
        Connection connection = Objects.requireNonNull(wire.getAttributes().get(Connection.KEY));
        return new Call(rpc, storage.subjectOf(request), where, request, connection);
    }

    private <Q, A> void answer(
            Call call, List<Call> earlier, ServerCall<Q, A> wire, BiFunction<Call, Q, A> work, Q request) {
        AtomicReference<A> answer = new AtomicReference<>(emptyAnswer(wire.getMethodDescriptor()));
        Status status = serve(call, earlier, () -> answer.set(work.apply(call, request)));
        // Before the answer leaves, or the caller's next call could seem to overlap this one.
        referee.leave(call, status.getCode());
        if (status.isOk()) {
            wire.sendHeaders(new Metadata());
            wire.sendMessage(answer.get());
        }
        wire.close(status, new Metadata());
    }

    private Status serve(Call call, List<Call> earlier, Runnable work) {
        try {
            for (Call other : earlier) {
                if (!other.awaitEnd(PATIENCE_WITH_EARLIER_CALL)) {
                    return Status.ABORTED.withDescription(other.step() + " is still running");
                }
            }
            referee.require(call.rpc().offeredBy(storage.features()), call, Kind.UNADVERTISED, "it is not offered");
            mishapFor(call)
                    .befall(
                            call,
                            () -> storage.exclusively(() -> {
                                if (!call.pluginRunning()) {
                                    // Work does not outlive its process, least of all across a reboot.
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

    private Mishap mishapFor(Call call) {
        for (Fault fault : faults) {
            if (fault.claim(call)) {
                return fault.mishap();
            }
        }
        return Mishap.none();
    }

    private static <A> A emptyAnswer(MethodDescriptor<?, A> method) {
        return Objects.requireNonNull(
                ((MethodDescriptor.PrototypeMarshaller<A>) method.getResponseMarshaller()).getMessagePrototype());
    }
}
