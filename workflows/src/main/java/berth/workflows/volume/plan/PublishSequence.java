package berth.workflows.volume.plan;

import static java.util.Objects.requireNonNull;

import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.problem.Problem;
import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.ActivityPolicies;
import berth.workflows.entity.Change;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Publishing a volume on one node and unpublishing it, in CSI's order. What is wanted and not known to be done is done;
 * what is unwanted and not known to be undone is undone, in reverse. That one rule is attach, detach, rollback,
 * clean-up and the restore after a reboot.
 *
 * <p>Each step is retried as {@link ActivityPolicies#retriesFor} derives it from the {@link RetryTable} rows of its
 * CSI calls. An undo is never given up, so only the steps that publish say what a refusal ends.
 */
public final class PublishSequence {
    static final StepRule<Call.ControllerPublish, Reply.Published> CONTROLLER_PUBLISH = StepRule.of(
                    ActivityLink.atController(StepKind.CONTROLLER_PUBLISH, controller -> controller::publish),
                    task -> List.of(task.onNode().controller()),
                    PublishInputs::controllerPublish)
            .then((task, call, reply, now) -> task.onNode().controllerPublished(reply.publishContext()))
            .ifRefused(PublishSequence::rollBack);

    static final StepRule<Call.NodePublish, Reply.Mounted> STAGE_AND_PUBLISH = StepRule.of(
                    ActivityLink.onNode(StepKind.STAGE_AND_PUBLISH, node -> node::stageAndPublish),
                    task -> List.of(task.onNode().stage(), task.forAttachment().target()),
                    PublishInputs::nodePublish)
            .then((task, call, reply, now) -> task.forAttachment().published(reply, now))
            .ifFailed(PublishSequence::resendEarlierSteps)
            .ifRefused(PublishSequence::rollBack);

    static final StepRule<Call.NodePublish, Reply.Mounted> PUBLISH = StepRule.of(
                    ActivityLink.onNode(StepKind.PUBLISH, node -> node::publish),
                    task -> List.of(task.forAttachment().target()),
                    PublishInputs::nodePublish)
            .then((task, call, reply, now) -> task.forAttachment().published(reply, now))
            .ifFailed(PublishSequence::resendEarlierSteps)
            .ifRefused(PublishSequence::rollBack);

    static final StepRule<Call.NodeExpand, Reply.Expanded> NODE_EXPAND = StepRule.of(
                    ActivityLink.onNode(StepKind.NODE_EXPAND, node -> node::expand),
                    task -> List.of(requireNonNull(task.onNode().growth())),
                    PublishInputs::nodeExpand)
            .then(PublishSequence::fileSystemGrown)
            .ifRefused(PublishSequence::giveUpGrowth);

    static final StepRule<Call.NodeUnpublish, Reply.Done> UNPUBLISH = StepRule.of(
            ActivityLink.onNode(StepKind.UNPUBLISH, node -> node::unpublish),
            task -> List.of(task.forAttachment().target()),
            PublishInputs::nodeUnpublish);

    static final StepRule<Call.NodeUnpublish, Reply.Done> UNPUBLISH_AND_UNSTAGE = StepRule.of(
            ActivityLink.onNode(StepKind.UNPUBLISH_AND_UNSTAGE, node -> node::unpublishAndUnstage),
            task -> List.of(task.forAttachment().target(), task.onNode().stage()),
            PublishInputs::nodeUnpublish);

    static final StepRule<Call.NodeUnstage, Reply.Done> UNSTAGE = StepRule.of(
            ActivityLink.onNode(StepKind.UNSTAGE, node -> node::unstage),
            task -> List.of(task.onNode().stage()),
            PublishInputs::nodeUnstage);

    static final StepRule<Call.ControllerUnpublish, Reply.Done> CONTROLLER_UNPUBLISH = StepRule.of(
            ActivityLink.atController(StepKind.CONTROLLER_UNPUBLISH, controller -> controller::unpublish),
            task -> List.of(task.onNode().controller()),
            PublishInputs::controllerUnpublish);

    static final List<StepRule<?, ?>> STEPS = List.of(
            CONTROLLER_PUBLISH,
            STAGE_AND_PUBLISH,
            PUBLISH,
            NODE_EXPAND,
            UNPUBLISH,
            UNPUBLISH_AND_UNSTAGE,
            UNSTAGE,
            CONTROLLER_UNPUBLISH);

    private PublishSequence() {}

    /** Undo steps come first. Several may be owed at once, so that one stuck target holds up no other. */
    static List<Task> owed(VolumeState state, NodePlacement placement) {
        PlacementTerms terms = placement.terms();
        if (terms == null) {
            return List.of();
        }
        List<Attachment> wanted = state.wantedOn(placement);
        return Stream.concat(
                        toUnpublish(state, placement, wanted.isEmpty()),
                        wanted.isEmpty() || placement.restaging()
                                ? Stream.empty()
                                : toPublish(state, placement, terms, wanted))
                .toList();
    }

    /** The controller, then the stage, then each target, and last the file system's growth. */
    private static Stream<Task> toPublish(
            VolumeState state, NodePlacement placement, PlacementTerms terms, List<Attachment> wanted) {
        if (terms.csiNodeId() != null && !placement.controller().done()) {
            return Stream.of(new Task(CONTROLLER_PUBLISH, state, placement, null));
        }
        StepRule<?, ?> mount = terms.stages() && !placement.stage().done() ? STAGE_AND_PUBLISH : PUBLISH;
        Stream<Task> mounts = wanted.stream()
                .filter(each -> !each.target().done() && !each.health().mustUnpublish())
                .map(each -> new Task(mount, state, placement, each));
        Stream<Task> growth = wanted.stream()
                .filter(each -> placement.growth() != null
                        && each.target().done()
                        && !each.spec().readOnly())
                .limit(1)
                .map(each -> new Task(NODE_EXPAND, state, placement, each));
        // The growth needs only one target, so it does not wait for the others.
        return Stream.concat(growth, mounts);
    }

    /** Each target and then, if the volume leaves the node, the stage and the controller. Dead mounts go the same way. */
    private static Stream<Task> toUnpublish(VolumeState state, NodePlacement placement, boolean leavesNode) {
        boolean all = leavesNode || placement.restaging();
        List<Attachment> mounted = state.admittedOn(placement).stream()
                .filter(each -> (all || !each.wanted() || each.health().mustUnpublish())
                        && each.target().needsUndo())
                .toList();
        boolean unstage = all && placement.stage().needsUndo();
        if (!mounted.isEmpty()) {
            StepRule<?, ?> unmount = unstage && mounted.size() == 1 ? UNPUBLISH_AND_UNSTAGE : UNPUBLISH;
            return mounted.stream().map(each -> new Task(unmount, state, placement, each));
        }
        if (unstage) {
            return Stream.of(new Task(UNSTAGE, state, placement, null));
        }
        if (leavesNode && placement.controller().needsUndo()) {
            return Stream.of(new Task(CONTROLLER_UNPUBLISH, state, placement, null));
        }
        return Stream.empty();
    }

    /**
     * A mount that fails may rest on a step that no longer holds, so the steps before it are sent again. Returns true
     * if that answers a refusal, which then fails the attach only if it comes again.
     */
    private static boolean resendEarlierSteps(Task task, Call call, StepFailure failure, Instant now) {
        boolean refused = failure.action(task.kind()) == RetryTable.Action.FAIL;
        boolean mountsDisagree =
                failure.cause() == StepFailure.Cause.NOT_SENT && failure.error().code() == Code.FAILED_PRECONDITION;
        if (!task.state().rules().has(Change.RESEND_EARLIER_STEPS)
                || (failure.cause() != StepFailure.Cause.ANSWERED && !mountsDisagree)) {
            return false;
        }
        Attachment attachment = task.forAttachment();
        boolean inherited = attachment.earlierStepsResent();
        if (!refused || inherited || attachment.everReady()) {
            task.onNode().stage().doubt();
            task.state().doubtController(task.onNode());
        }
        return refused && inherited;
    }

    /** First attaches fail. A refused restore is retried, since rolling it back would pull a disk from a workload. */
    private static boolean rollBack(Task task, StepFailure failure, Instant now) {
        boolean onlyItsTarget = task.failedCall(failure) == CsiRpc.NODE_PUBLISH_VOLUME;
        List<Attachment> affected = task.state().wantedOn(task.onNode()).stream()
                .filter(each -> !onlyItsTarget || each.equals(task.attachment()))
                .toList();
        affected.stream()
                .filter(Attachment::onFirstAttach)
                .forEach(
                        each -> task.state().abandon(each, task.refusal(failure).detail(), failure.error(), now));
        return affected.stream().noneMatch(Attachment::everReady);
    }

    private static void fileSystemGrown(Task task, Call.NodeExpand call, Reply.Expanded reply, Instant now) {
        task.onNode().growthEnded(!task.storage().fileSystemGrown(call.capacity(), reply.capacityBytes()));
        if (reply.shortfall() != null) {
            task.storage().warn("The file system grew less than asked: " + reply.shortfall() + ".");
        }
    }

    private static boolean giveUpGrowth(Task task, StepFailure failure, Instant now) {
        Problem why = task.refusal(failure);
        task.onNode().growthEnded(false);
        if (task.forAttachment().onFirstAttach()) {
            task.storage().giveUpFileSystemGrowth(why);
            task.state().abandon(task.forAttachment(), why.detail(), failure.error(), now);
        } else {
            task.storage()
                    .refuseChange(new Problem(
                            why.code(), why.detail() + " The file system will be grown at the next attach."));
        }
        return true;
    }
}
