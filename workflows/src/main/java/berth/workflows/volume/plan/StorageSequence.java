package berth.workflows.volume.plan;

import berth.model.csi.Capability;
import berth.model.csi.CsiRpc;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.spec.VolumeSpec;
import berth.workflows.activity.ActivityLink;
import berth.workflows.effect.Fact;
import berth.workflows.entity.Change;
import berth.workflows.entity.Phase;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.Growth;
import berth.workflows.volume.state.StorageState;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creating or registering the volume itself, changing it and deleting it, one step at a time. */
final class StorageSequence {
    static final StepRule<Call.Create, Reply.Created> CREATE = StepRule.of(
                    ActivityLink.atController(StepKind.CREATE, controller -> controller::create),
                    task -> List.of(task.storage().exists()),
                    (task, window) -> new Call.Create(
                            window, task.state().id(), task.state().createName(), task.spec()))
            .then((task, call, reply, now) -> created(task, reply, now))
            .ifRefused(StorageSequence::createRefused);

    static final StepRule<Call.Reservation, Reply.Verdict> RESERVE_ID = StepRule.of(
                    ActivityLink.inCluster(StepKind.RESERVE_ID, cluster -> cluster::reserve),
                    task -> List.of(task.storage().reserved()),
                    StorageSequence::reservation)
            .then((task, call, verdict, now) -> reserved(task, verdict, now));

    static final StepRule<Call.Validate, Reply.Verdict> VALIDATE = StepRule.of(
                    ActivityLink.atController(StepKind.VALIDATE, controller -> controller::validate),
                    task -> List.of(task.storage().validated()),
                    (task, window) -> new Call.Validate(window, task.state().id(), task.externalId(), task.spec()))
            .then((task, call, verdict, now) -> validated(task, verdict, now))
            .ifRefused((task, failure, now) -> {
                task.state().refuseCreation(task.refusal(failure), now);
                return true;
            });

    static final StepRule<Call.Modify, Reply.Done> MODIFY = StepRule.of(
                    ActivityLink.atController(StepKind.MODIFY, controller -> controller::modify),
                    task -> List.of(task.storage().modification()),
                    (task, window) -> new Call.Modify(
                            window,
                            task.state().id(),
                            task.externalId(),
                            task.spec().mutableParameters(),
                            task.spec().credentials()))
            .then((task, call, reply, now) -> task.storage().modified(call.mutableParameters()))
            .ifFailed(StorageSequence::modificationFailed)
            .ifRefused((task, failure, now) -> {
                task.storage().modificationRefused(task.refusal(failure));
                return true;
            });

    static final StepRule<Call.Expand, Reply.Expanded> EXPAND = StepRule.of(
                    ActivityLink.atController(StepKind.EXPAND, controller -> controller::expand),
                    task -> List.of(task.storage().growth()),
                    StorageSequence::expansion)
            .then((task, call, reply, now) -> new Growth(task.state()).grown(call.capacity(), reply, now))
            .ifRefused((task, failure, now) -> {
                task.storage().growthRefused(task.refusal(failure));
                return true;
            });

    static final StepRule<Call.Delete, Reply.Done> DELETE = StepRule.of(
            ActivityLink.atController(StepKind.DELETE, controller -> controller::delete),
            task -> List.of(task.storage().exists()),
            (task, window) -> new Call.Delete(
                    window,
                    task.state().id(),
                    task.externalId(),
                    task.spec().mount(),
                    task.spec().credentials()));

    static final StepRule<Call.Reservation, Reply.Done> RELEASE_ID = StepRule.of(
            ActivityLink.inCluster(StepKind.RELEASE_ID, cluster -> cluster::release),
            task -> List.of(task.storage().reserved()),
            StorageSequence::reservation);

    static final List<StepRule<?, ?>> STEPS = List.of(CREATE, RESERVE_ID, VALIDATE, MODIFY, EXPAND, DELETE, RELEASE_ID);

    private StorageSequence() {}

    static Optional<Task> owed(VolumeState state) {
        StepRule<?, ?> next = switch (state.phase()) {
            case CREATING -> toCreate(state.storage());
            case READY -> toChange(state.storage());
            case DELETING -> toDelete(state.storage());
            case DELETED -> null;
        };
        return next == null ? Optional.empty() : Optional.of(new Task(next, state, null, null));
    }

    private static @Nullable StepRule<?, ?> toCreate(StorageState storage) {
        if (storage.externalId() == null) {
            return CREATE;
        }
        if (!storage.reserved().done()) {
            return RESERVE_ID;
        }
        return storage.exists().done() ? null : VALIDATE;
    }

    private static @Nullable StepRule<?, ?> toChange(StorageState storage) {
        if (storage.mustReserve()) {
            return RESERVE_ID;
        }
        if (storage.mustModify()) {
            return MODIFY;
        }
        return storage.mustGrow() ? EXPAND : null;
    }

    private static @Nullable StepRule<?, ?> toDelete(StorageState storage) {
        if (storage.createUnanswered()) {
            // The lost create may have made a volume. Only sending it again gives that volume's ID.
            return CREATE;
        }
        if (storage.destroy() && storage.exists().needsUndo()) {
            // CreateVolume with a user's name can return another volume's disk. Reserve its ID first, so that we
            // never delete that disk.
            return storage.reserved().done() ? DELETE : RESERVE_ID;
        }
        return storage.reserved().needsUndo() ? RELEASE_ID : null;
    }

    private static void created(Task task, Reply.Created reply, Instant now) {
        task.storage().created(reply);
        if (reply.shortfall() == null) {
            return;
        }
        String detail = "Plugin %s made volume %s (%s), but not as asked: %s"
                .formatted(task.state().plugin(), task.state().id(), reply.externalId(), reply.shortfall());
        if (reply.unusable() || task.state().context().plugin().checkAnswers()) {
            String kept = task.state().hasReusableName() ? " It has a name that you chose, so its data was kept." : "";
            task.state().refuseCreation(new Problem(ProblemCode.DRIVER_REFUSED, detail + kept), now);
        } else {
            task.storage().warn(detail);
        }
    }

    private static boolean modificationFailed(Task task, Call.Modify call, StepFailure failure, Instant now) {
        if (task.state().rules().has(Change.ORDER_MODIFICATIONS) && failure.touched() > 0) {
            boolean lost = failure.cause() == StepFailure.Cause.LOST;
            task.storage()
                    .modificationUnconfirmed(
                            call.mutableParameters(), lost ? call.window().quietAt(StepKind.Side.CONTROLLER) : null);
        }
        return false;
    }

    private static boolean createRefused(Task task, StepFailure failure, Instant now) {
        if (failure.cause() == StepFailure.Cause.ANSWERED
                && RetryTable.provesAbsence(
                        CsiRpc.CREATE_VOLUME, failure.error().code())) {
            task.storage().exists().set(Fact.NO);
        }
        task.state().refuseCreation(task.refusal(failure), now);
        return !task.storage().createUnanswered();
    }

    private static void reserved(Task task, Reply.Verdict verdict, Instant now) {
        if (verdict.refusal() != null) {
            // The disk is another record's, so this one must neither release nor delete it.
            task.storage().reserved().set(Fact.NO);
            task.storage().exists().set(Fact.NO);
            task.state().refuseCreation(verdict.refusal(), now);
            if (task.state().phase() == Phase.READY) {
                task.storage().reservationRefused(verdict.refusal());
            }
        }
    }

    private static void validated(Task task, Reply.Verdict verdict, Instant now) {
        if (verdict.warning() != null) {
            task.storage().warn(verdict.warning());
        }
        if (verdict.refusal() != null) {
            task.state().refuseCreation(verdict.refusal(), now);
        } else if (task.state().phase() == Phase.CREATING) {
            task.storage().exists().set(Fact.YES);
        }
    }

    private static Call.Reservation reservation(Task task, SendWindow window) {
        return new Call.Reservation(
                window,
                task.state().cluster(),
                task.state().plugin(),
                task.externalId(),
                task.state().id());
    }

    private static Call.Expand expansion(Task task, SendWindow window) {
        VolumeSpec spec = task.spec();
        Capability inUse = task.state().attachments().stream()
                .filter(Attachment::admitted)
                .map(each -> each.spec().capability())
                .findFirst()
                .orElse(spec.capabilities().get(0));
        return new Call.Expand(
                window, task.state().id(), task.externalId(), spec.capacity(), inUse, spec.mount(), spec.credentials());
    }
}
