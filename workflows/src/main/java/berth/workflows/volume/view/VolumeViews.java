package berth.workflows.volume.view;

import static java.util.Objects.requireNonNull;

import berth.model.csi.Feature;
import berth.model.id.NodeId;
import berth.model.problem.Problem;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Phase;
import berth.workflows.info.MountFinding;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.PendingActivity;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.Callee;
import berth.workflows.step.StepKind;
import berth.workflows.volume.plan.Admission;
import berth.workflows.volume.plan.Conflicts;
import berth.workflows.volume.plan.PlacementRules;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.plan.Task;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.MountHealth;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.StorageState;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells users where a volume stands. The reasons come from the planner's own rules, so they cannot disagree. */
public final class VolumeViews {
    private final VolumeState state;
    private final Observation seen;
    private final Planner planner = new Planner();
    private final Map<NodeId, List<Task>> owed = new HashMap<>();

    public VolumeViews(VolumeState state, Observation seen) {
        this.state = state;
        this.seen = seen;
    }

    public VolumeView volume() {
        StorageState storage = state.storage();
        Optional<Progress> progress = seen.overrule(state.revert().progress().or(this::ownProgress));
        List<AttachmentView> attachments =
                state.attachments().stream().map(this::attachment).toList();
        return new VolumeView(
                state.id(),
                state.uid(),
                state.safeguards().isProtected(),
                storage.spec(),
                storage.externalId(),
                storage.registered() ? storage.spec().name() : state.createName(),
                storage.context(),
                storage.phase(),
                storage.capacityBytes(),
                storage.topology(),
                attachments,
                progress.isEmpty(),
                progress.orElse(Progress.NONE),
                volumeWarnings(),
                state.revert().replaced(),
                state.stepsIn());
    }

    public Optional<AttachmentView> attachment(String uid) {
        return state.withUid(uid).map(this::attachment);
    }

    /** The first of these attachments that is still there. */
    public Optional<AttachmentView> firstOf(List<String> uids) {
        return uids.stream().flatMap(uid -> attachment(uid).stream()).findFirst();
    }

    public AttachmentView attachment(Attachment attachment) {
        AttachmentView.State shown = switch (attachment.intent()) {
            case WANTED -> attachment.ready() ? AttachmentView.State.ATTACHED : AttachmentView.State.ATTACHING;
            case ABANDONED, RELEASED -> AttachmentView.State.DETACHING;
            case FAILED -> AttachmentView.State.FAILED;
        };
        boolean failing = attachment.intent() == Attachment.Intent.ABANDONED || attachment.failed();
        Progress progress = shown == AttachmentView.State.ATTACHED || shown == AttachmentView.State.FAILED
                ? Progress.NONE
                : seen.overrule(withPollerLimit(progress(attachment), attachment));
        if (failing) {
            progress = progress.prefaced(
                    attachment.whyFailed() + (attachment.leaving() ? " What was done is being undone." : ""),
                    attachment.error());
        }
        return new AttachmentView(
                state.id(),
                attachment.name(),
                attachment.uid(),
                attachment.spec(),
                shown,
                attachment.since(),
                attachment.path(),
                condition(state, attachment),
                attachment.health().restoredAt(),
                failing,
                progress,
                warnings(attachment),
                new AttachmentLinks(
                        state.plugin(),
                        state.stepsIn(),
                        attachment.wanted() && !attachment.admitted()
                                ? Admission.ahead(state, attachment)
                                        .map(Attachment::name)
                                        .orElse(null)
                                : null));
    }

    /** One that has left the state. A failed one does so at once if another PUT of its name has come meanwhile. */
    public static AttachmentView gone(AttachmentView before, @Nullable Attachment last, Instant now) {
        return last == null || last.intent() != Attachment.Intent.ABANDONED
                ? before.as(AttachmentView.State.DETACHED, Progress.NONE, now)
                : before.as(
                        AttachmentView.State.FAILED,
                        Progress.NONE.prefaced(requireNonNull(last.whyFailed()), last.error()),
                        now);
    }

    /** Absent while nothing is known to be wrong. */
    public static @Nullable MountCondition condition(VolumeState state, Attachment attachment) {
        if (!attachment.everReady()
                || (!attachment.wanted() && !attachment.target().needsUndo())) {
            return null;
        }
        NodePlacement placement = state.placementOf(attachment);
        if (placement.onFormerHost()) {
            return new MountCondition(
                    PlacementRules.formerHost(placement), placement.info().presentSince());
        }
        Optional<String> conflict = Conflicts.describe(state, attachment);
        if (conflict.isPresent()) {
            return new MountCondition(conflict.get(), attachment.since());
        }
        MountHealth health = attachment.health();
        return health.finding()
                .map(MountFinding::message)
                .map(message -> new MountCondition(message, requireNonNull(health.abnormalSince())))
                .orElse(null);
    }

    public Progress progress(Attachment attachment) {
        NodePlacement placement = state.placementOf(attachment);
        if (!attachment.admitted()) {
            return Admission.blocker(state, attachment).map(Progress::blocked).orElse(Progress.NONE);
        }
        if (state.phase() == Phase.CREATING) {
            Progress creation = ownProgress()
                    .orElse(Progress.NONE)
                    .prefaced("Volume " + state.id() + " is still being created.", null);
            return creation.blockedBy(new Blocker(
                    creation.waitingFor() == WaitingFor.CONTROLLER ? WaitingFor.CONTROLLER : WaitingFor.CREATION,
                    requireNonNull(creation.reason())));
        }
        if (placement.terms() == null) {
            return PlacementRules.blocker(state, placement)
                    .map(Progress::blocked)
                    .orElse(Progress.NONE);
        }
        List<Task> tasks = owedOn(placement);
        // An attachment with no call of its own waits for the calls that it shares with the others on its node.
        return tasks.stream()
                .filter(task -> attachment.equals(task.attachment()))
                .findFirst()
                .or(() -> tasks.stream().findFirst())
                .map(task -> withMountFailure(task, attachment))
                .orElse(Progress.NONE);
    }

    /** A worker that Temporal keeps from polling looks like one that is away. */
    private Progress withPollerLimit(Progress progress, Attachment attachment) {
        return Optional.ofNullable(state.placementOf(attachment).info().plugin())
                .filter(plugin -> progress.waitingFor() == WaitingFor.NODE)
                .flatMap(plugin -> plugin.health().pollsRefused())
                .map(why -> progress.blockedBy(new Blocker(WaitingFor.NODE, progress.reason() + " " + why)))
                .orElse(progress);
    }

    /** While the controller's publish is sent again, the mount that failed is still what holds the attachment up. */
    private Progress withMountFailure(Task task, Attachment attachment) {
        Progress progress = progress(task);
        RetryState failed = Stream.of(state.placementOf(attachment).stage(), attachment.target())
                .map(effect -> effect.retry(false))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return task.kind() == StepKind.CONTROLLER_PUBLISH && progress.reason() == null && failed != null
                ? Progress.waiting(
                        StepKind.PUBLISH, new Callee(StepKind.Side.NODE, state.plugin(), attachment.node()), failed)
                : progress;
    }

    private Optional<Progress> ownProgress() {
        Optional<Task> onNode = state.placements().stream()
                .flatMap(placement -> owedOn(placement).stream())
                .filter(each -> each.kind() == StepKind.NODE_EXPAND
                        || (each.placement() != null && servesNoAttachment(each.placement(), each)))
                .findFirst();
        // A deletion waits for the detach of a stray, so that is what holds it up.
        Optional<Task> task = onNode.filter(stray -> state.phase() == Phase.DELETING)
                .or(() -> planner.owedByVolume(state))
                .or(() -> onNode);
        if (task.isPresent() || state.phase() != Phase.DELETING) {
            Optional<Problem> refusal =
                    state.storage().creationRefusal().filter(why -> state.phase() == Phase.DELETING);
            return task.map(this::progress)
                    .map(progress -> refusal.map(why ->
                                    progress.prefaced(why.detail() + " What it may have left is being removed.", null))
                            .orElse(progress));
        }
        return Optional.of(state.placements().stream()
                .flatMap(placement -> placement.lateUntil(seen.now()).stream())
                .findFirst()
                .map(Blocker::lateCall)
                .map(Progress::blocked)
                .orElse(Progress.NONE));
    }

    /** True for the repair of a drift, which shows on the volume since no attachment is attaching or detaching. */
    private boolean servesNoAttachment(NodePlacement placement, Task task) {
        return task.kind().side() == StepKind.Side.CONTROLLER
                && state.admittedOn(placement).stream().allMatch(each -> each.ready());
    }

    private Progress progress(Task task) {
        Optional<Task> running = Planner.running(state, task.placement());
        if (running.isPresent()) {

            boolean anothers = task.attachment() != null
                    && running.get().attachment() != null
                    && !task.attachment().equals(running.get().attachment());
            return anothers ? behind(task, running.get()) : running(running.get());
        }
        Progress progress = Progress.waiting(task.kind(), task.callee(), task.retry());
        return planner.blocker(task, seen.now())
                .map(progress::blockedBy)
                .orElseGet(() -> progress.reason() == null && planner.busy(task)
                        ? progress.blockedBy(new Blocker(
                                WaitingFor.EARLIER_CALL,
                                "Another call for volume " + state.id()
                                        + " is at the controller, which gets one at a time."))
                        : progress);
    }

    private Progress behind(Task task, Task running) {
        Progress own = Progress.waiting(task.kind(), task.callee(), task.retry());
        Progress ahead = running(running);
        String reason = running.kind().activityType() + " for " + running.attachment() + " goes first.";
        if (own.reason() != null) {
            return own;
        }
        return ahead.waitingFor() == null
                ? own.blockedBy(new Blocker(WaitingFor.EARLIER_CALL, reason))
                : own.blockedBy(new Blocker(ahead.waitingFor(), reason + " " + ahead.reason()));
    }

    private Progress running(Task task) {
        NodePlacement placement = task.placement();
        // The memo is not written between two steps that go well, so Temporal may know of the next one.
        Optional<PendingActivity> pending = seen.of(state.cluster(), task.callee())
                .or(() -> placement != null && state.runningSteps().count() == 1
                        ? seen.pending().stream().findFirst()
                        : Optional.empty());
        RetryState retry = task.retry();
        if (pending.isEmpty()) {
            return Progress.running(
                    new PendingActivity(task.kind(), "", 1, 0, false, seen.now(), null),
                    task.callee(),
                    retry,
                    seen.now());
        }
        return Progress.running(
                pending.get(),
                Callee.of(pending.get().kind().side(), state.plugin(), task.node(), state.home()),
                retry,
                seen.now());
    }

    private List<Task> owedOn(NodePlacement placement) {
        return owed.computeIfAbsent(placement.node(), unused -> planner.owedOn(state, placement));
    }

    private List<String> volumeWarnings() {
        Stream<String> unsent = state.outbox().unreachable().stream()
                .map(
                        id -> "Workflow " + id
                                + " is not running, so a message to it is being retried. Restarting its worker, or a request to it, starts it again.");
        return Stream.of(
                        state.storage().warnings().stream(),
                        state.autoGrowth().warning(state.storage()).stream(),
                        unsent)
                .flatMap(each -> each)
                .toList();
    }

    private List<String> warnings(Attachment attachment) {
        NodeInfo node = state.placementOf(attachment).info();
        NodePlugin plugin = node.plugin();
        boolean groupIgnored = !state.spec().mount().group().isEmpty()
                && plugin != null
                && plugin.health().fingerprint() != null
                && !plugin.has(Feature.VOLUME_MOUNT_GROUP);
        List<String> warnings = new ArrayList<>();
        if (groupIgnored) {
            warnings.add("mountGroup is not applied: plugin " + state.plugin() + " lacks VOLUME_MOUNT_GROUP.");
        }
        if (attachment.everReady()
                && !node.checksMounts()
                && attachment.health().mountedAt() == null) {
            warnings.add(NodeInfo.olderWorker(node.node()));
        }
        node.tooOldFor(state.spec(), state.context().plugin()).ifPresent(warnings::add);
        attachment.shortfall().ifPresent(what -> warnings.add("The driver answered OK, but " + what + "."));
        return warnings;
    }
}
