package berth.workflows.simulation;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.id.NodeId;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.message.FoundClaims;
import berth.workflows.message.NodeClaim;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** What can become of a step: answered, refused, half done, never taken, or lost and landing late. */
final class SimulatedWorkers {
    private static final Duration HOP = Duration.ofMillis(400);
    private static final List<Code> CODES = List.of(Code.values());

    private final Agenda agenda;
    private final SimulatedStorage storage;
    private final Function<NodeId, SimulatedHost> hosts;
    double faultRate;
    /** What a search for the claims on a node finds. */
    Function<NodeId, List<NodeClaim>> claims = node -> List.of();

    /** Runs after each call on a host, as its worker checks its mounts soon after. */
    Consumer<SimulatedHost> afterCall = host -> {};

    interface Listener {
        void ended(Reply reply, StepFailure failure);
    }

    SimulatedWorkers(Agenda agenda, SimulatedStorage storage, Function<NodeId, SimulatedHost> hosts) {
        this.agenda = agenda;
        this.storage = storage;
        this.hosts = hosts;
    }

    void schedule(Step step, BooleanSupplier stillWanted, Listener listener) {
        SimulatedHost host = step.node() == null ? null : hosts.apply(step.node());
        StepKind kind = step.kind();
        Instant sendBy = step.call().window().sendBy();
        agenda.within(HOP, () -> {
            if (kind.side() == StepKind.Side.NODE && !host.workerUp) {
                agenda.at(sendBy, () -> listener.ended(null, StepFailure.neverTaken(kind, agenda.now())));
            } else if (agenda.chance(faultRate / 2)) {
                lose(step, host);
                agenda.within(
                        Duration.ofSeconds(5),
                        () -> listener.ended(
                                null, StepFailure.unreported(StepFailure.Cause.LOST, kind, "lost", agenda.now())));
            } else {
                StepFailure failure = attempt(step, host, stillWanted.getAsBoolean());
                Reply reply = failure == null ? reply(step, host) : null;
                agenda.within(HOP, () -> listener.ended(reply, failure));
            }
        });
    }

    /** A node call starts by {@code sendBy}, and its worker's lock orders it. A controller call can take its whole timeout too. */
    private void lose(Step step, SimulatedHost host) {
        SendWindow window = step.call().window();
        Instant latest = step.kind().side() == StepKind.Side.NODE
                ? window.sendBy()
                : window.sendBy().plus(window.rpcTimeout());
        int calls = agenda.below(step.kind().rpcs().size() + 1);
        agenda.log("  " + step + " is lost");
        agenda.within(Duration.between(agenda.now(), latest), () -> {
            if (!rebooted(step, host)) {
                step.kind().rpcs().subList(0, calls).stream()
                        .takeWhile(rpc -> refusal(step, rpc, host, 0) == null)
                        .forEach(rpc -> apply(rpc, step, host));
            }
        });
    }

    private StepFailure attempt(Step step, SimulatedHost host, boolean wanted) {
        List<CsiRpc> rpcs = step.kind().rpcs();
        if (rebooted(step, host)) {
            return failure(StepFailure.Cause.REBOOTED, rpcs.get(0), Code.ABORTED, 0, false, host.bootId());
        }
        for (int call = 0; call < rpcs.size(); call++) {
            CsiRpc rpc = rpcs.get(call);
            StepFailure refusal = refusal(step, rpc, host, call);
            if (refusal != null) {
                return refusal;
            }
            boolean cancelled = !wanted && agenda.chance(0.5);
            if (!cancelled && (rpc == CsiRpc.VALIDATE_VOLUME_CAPABILITIES || !agenda.chance(faultRate))) {
                apply(rpc, step, host);
                continue;
            }
            Code code = cancelled ? Code.CANCELLED : agenda.oneOf(CODES);
            boolean mayHaveActed = RetryTable.rule(rpc, code).mayHaveActed();
            if (mayHaveActed && agenda.chance(0.5)) {
                apply(rpc, step, host);
            }
            return failure(
                    cancelled ? StepFailure.Cause.CANCELLED : StepFailure.Cause.ANSWERED,
                    rpc,
                    code,
                    call,
                    mayHaveActed,
                    null);
        }
        return null;
    }

    private void apply(CsiRpc rpc, Step step, SimulatedHost host) {
        storage.apply(rpc, step.call(), host);
        if (host != null) {
            afterCall.accept(host);
        }
    }

    private Reply reply(Step step, SimulatedHost host) {
        if (step.call() instanceof Call.NodePublish call) {
            return new Reply.Mounted("/target", host.watched.get(call.target()).mountedAt(), null);
        }
        return step.kind() == StepKind.FIND_CLAIMS
                ? new FoundClaims(claims.apply(step.node()))
                : VolumeSamples.replyTo(step.kind());
    }

    /** What the worker or the driver says to a call that the host rules out. Absent if it may be made. */
    private StepFailure refusal(Step step, CsiRpc rpc, SimulatedHost host, int finished) {
        if (step.kind().side() != StepKind.Side.NODE) {
            return null;
        }
        VolumeOnNode site = siteOf(step);
        Instant mark = step.call().window().mark();
        if (host.mark != null && !site.known().includes(host.mark, null)) {
            agenda.check(mark.isBefore(host.mark), "a restore is suspected, and there was none: " + step);
            return failure(StepFailure.Cause.LATE, rpc, Code.DEADLINE_EXCEEDED, finished, false, null);
        }
        boolean awaitsWorkloads = step.call() instanceof Call.NodeUnpublish call
                ? call.awaitWorkloads()
                : step.call() instanceof Call.NodeUnstage unstage && unstage.awaitWorkloads();
        if (awaitsWorkloads && host.workload) {
            CallError error = new CallError(rpc.wireName(), Code.UNAVAILABLE, "process 7", agenda.now());
            return new StepFailure(StepFailure.Cause.NOT_SENT, error, 1, finished, finished, false, true, null);
        }
        boolean sent = rpc != CsiRpc.NODE_PUBLISH_VOLUME || !host.stageLost || host.diskDropped;
        host.mark = sent && site.bootId() != null ? mark : host.mark;
        if (!rpc.undoes() && host.diskDropped) {
            return failure(StepFailure.Cause.ANSWERED, rpc, Code.NOT_FOUND, finished, false, null);
        }
        return rpc == CsiRpc.NODE_PUBLISH_VOLUME && host.stageLost
                ? failure(StepFailure.Cause.NOT_SENT, rpc, Code.FAILED_PRECONDITION, finished, false, null)
                : null;
    }

    private StepFailure failure(
            StepFailure.Cause cause, CsiRpc rpc, Code code, int finished, boolean acted, String bootId) {
        return new StepFailure(
                cause,
                new CallError(rpc.wireName(), code, "injected", agenda.now()),
                1,
                finished,
                acted ? finished + 1 : finished,
                false,
                false,
                bootId);
    }

    private static VolumeOnNode siteOf(Step step) {
        return step.call() instanceof Call.NodePublish call
                ? call.site()
                : step.call() instanceof Call.NodeUnpublish call
                        ? call.site()
                        : step.call() instanceof Call.NodeUnstage call ? call.site() : null;
    }

    private static boolean rebooted(Step step, SimulatedHost host) {
        VolumeOnNode site = siteOf(step);
        return site != null && site.bootId() != null && !site.bootId().equals(host.bootId());
    }
}
