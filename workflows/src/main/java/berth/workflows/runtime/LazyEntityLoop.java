package berth.workflows.runtime;

import static java.util.Objects.requireNonNull;

import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.workflows.entity.Entity;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.step.SendWindow;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The loop of an entity whose workflow is started by its first request, which may then be refused or never arrive. */
public final class LazyEntityLoop<E extends Entity> {
    private @Nullable EntityLoop<E> loop;
    private final RecentRequests deletions = new RecentRequests();
    private boolean deleted;
    private boolean forestalled;

    public LazyEntityLoop(Start<E> start) {
        this.loop = start.state() == null ? null : new EntityLoop<>(start);
    }

    public void run() {
        // The request comes in the first workflow task as a rule, just after this method has begun.
        boolean waits = loop == null;
        while (waits) {
            forestalled = false;
            CancellationScope firstRequest = Workflow.newCancellationScope(
                    () -> Workflow.await(Stamp.LIFETIME.plus(SendWindow.CLOCK_SKEW), () -> !vacant()));
            firstRequest.run();
            firstRequest.cancel();
            // A DELETE must be remembered for as long as a request that was read before it can arrive.
            waits = vacant() && forestalled;
        }
        if (loop != null) {
            loop.run();
        }
    }

    public Optional<E> entity() {
        return Optional.ofNullable(loop).map(EntityLoop::entity);
    }

    /** For a validator. A request that finds the run about to end is sent again, and then finds what follows it. */
    public E require() {
        return entity().filter(entity -> !entity.ended())
                .orElseThrow(() -> ProblemCode.STALE_REQUEST.refusal(
                        "%s is just starting or ending. Send the request again.",
                        Workflow.getInfo().getWorkflowId()));
    }

    /** Whether a request may be the first. */
    public boolean vacant() {
        return loop == null && !deleted;
    }

    /** For the first request's validator. */
    public void requireNotOvertaken(Stamp stamp) {
        deletions.requireLatest(stamp, Workflow.getInfo().getWorkflowId());
    }

    /** A DELETE whose sender found nothing. It stops a first request that was read before it, or undoes that. */
    public void forestall(Stamp stamp, BiConsumer<E, Instant> undo) {
        deletions.add(stamp);
        forestalled = true;
        apply(undo);
    }

    /** A DELETE that comes before the first request ends the run, so that the request cannot follow it. */
    public void delete(BiConsumer<E, Instant> event) {
        deleted = loop == null;
        apply(event);
    }

    public void create(E entity, PluginName plugin) {
        if (Workflow.getTypedSearchAttributes().get(Attributes.PLUGIN) == null) {
            // A DELETE started this run, and knew of no plugin.
            Workflow.upsertTypedSearchAttributes(Attributes.PLUGIN.valueSet(plugin.value()));
        }
        loop = new EntityLoop<>(Start.fresh(entity));
    }

    /** Does nothing before the first request. */
    public void apply(BiConsumer<E, Instant> event) {
        EntityLoop<E> current = loop;
        if (current != null) {
            current.apply(now -> event.accept(current.entity(), now));
        }
    }

    /** See {@link EntityLoop#hold}. */
    public void hold(BooleanSupplier finished) {
        requireNonNull(loop).hold(finished);
    }

    /** Applies an event that a validator has let through, and returns its result. */
    public <R> R answer(BiFunction<E, Instant, R> event) {
        List<R> result = new ArrayList<>();
        try {
            apply((entity, now) -> result.add(event.apply(entity, now)));
        } catch (Refusal refusal) {
            // A validator runs under the run's old rules if this event is the one that upgrades them.
            throw RefusalFailures.toFailure(refusal);
        }
        return result.get(0);
    }
}
