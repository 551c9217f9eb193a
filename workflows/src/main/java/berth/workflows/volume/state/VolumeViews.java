package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.csi.Feature;
import berth.model.id.NodeId;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Phase;
import berth.workflows.info.NodePlugin;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.PendingActivity;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.Callee;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells users where a volume stands. The reasons come from the planner's own rules, so they cannot disagree. */
final class VolumeViews {
    private final VolumeState state;
    private final Observation seen;
    private final Planner planner = new Planner();
    private final Map<NodeId, List<Task>> owed = new HashMap<>();

    VolumeViews(VolumeState state, Observation seen) {
        this.state = state;
        this.seen = seen;
    }

    VolumeView volume() {
        StorageState storage = state.storage;
        Optional<Progress> progress = ownProgress().map(seen::overrule);
        List<AttachmentView> attachments =
                state.attachments.stream().map(this::attachment).toList();
        return new VolumeView(
                state.id,
                storage.spec,
                storage.externalId,
                storage.registered() ? storage.spec.name() : state.createName(),
                storage.context,
                storage.phase,
                storage.capacityBytes,
                storage.topology,
                attachments,
                progress.isEmpty(),
                progress.orElse(Progress.NONE),
                List.copyOf(storage.warnings));
    }

    AttachmentView attachment(Attachment attachment) {
        AttachmentView.State shown = switch (attachment.intent) {
            case WANTED -> attachment.ready ? AttachmentView.State.ATTACHED : AttachmentView.State.ATTACHING;
            case ABANDONED, RELEASED -> AttachmentView.State.DETACHING;
            case FAILED -> AttachmentView.State.FAILED;
        };
        boolean failing =
                attachment.intent == Attachment.Intent.ABANDONED || attachment.intent == Attachment.Intent.FAILED;
        Progress progress = shown == AttachmentView.State.ATTACHED || shown == AttachmentView.State.FAILED
                ? Progress.NONE
                : seen.overrule(progress(attachment));
        if (failing) {
            progress = progress.prefaced(
                    attachment.whyFailed + (attachment.leaving() ? " What was done is being undone." : ""),
                    attachment.error);
        }
        return new AttachmentView(
                state.id,
                attachment.name,
                attachment.uid,
                attachment.spec,
                shown,
                attachment.since,
                attachment.everReady ? attachment.path : null,
                failing,
                progress,
                warnings(attachment));
    }

    Progress progress(Attachment attachment) {
        NodePlacement lane = state.laneOf(attachment);
        if (!attachment.admitted) {
            return Admission.hold(state, attachment).map(Progress::held).orElse(Progress.NONE);
        }
        if (state.phase() == Phase.CREATING) {
            Progress creation = ownProgress()
                    .orElse(Progress.NONE)
                    .prefaced("Volume " + state.id + " is still being created.", null);
            return creation.heldBy(new Blocker(
                    creation.waitingFor() == WaitingFor.CONTROLLER ? WaitingFor.CONTROLLER : WaitingFor.CREATION,
                    requireNonNull(creation.reason())));
        }
        if (lane.placement == null) {
            return Placements.hold(state, lane).map(Progress::held).orElse(Progress.NONE);
        }
        List<Task> tasks = owedOn(lane);
        // One that owes no call of its own waits for those that the node's attachments share.
        return tasks.stream()
                .filter(task -> attachment.equals(task.attachment()))
                .findFirst()
                .or(() -> tasks.stream().findFirst())
                .map(this::progress)
                .orElse(Progress.NONE);
    }

    private Optional<Progress> ownProgress() {
        Optional<Task> task = planner.owedByVolume(state)
                .or(() -> state.lanes.values().stream()
                        .flatMap(lane -> owedOn(lane).stream())
                        .filter(each -> each.kind() == StepKind.NODE_EXPAND
                                || (each.lane() != null && servesNoAttachment(each.lane(), each)))
                        .findFirst());
        if (task.isPresent() || state.phase() != Phase.DELETING) {
            return task.map(this::progress)
                    .map(progress -> state.phase() == Phase.DELETING
                                    && state.storage.refusal != null
                                    && state.storage.refusedChange == 0
                            ? progress.prefaced(
                                    state.storage.refusal.detail() + " What it may have left is being removed.", null)
                            : progress);
        }
        return Optional.of(state.lanes.values().stream()
                .flatMap(lane -> lane.lateUntil(seen.now()).stream())
                .findFirst()
                .map(Blocker::forLateCall)
                .map(Progress::held)
                .orElse(Progress.NONE));
    }

    /** The repair of a drift: no attachment is attaching or detaching to show it. */
    private boolean servesNoAttachment(NodePlacement lane, Task task) {
        return task.kind().side() == StepKind.Side.CONTROLLER
                && state.admittedOn(lane).stream().allMatch(each -> each.ready);
    }

    private Progress progress(Task task) {
        Optional<Task> running = state.running(task.lane());
        if (running.isPresent()) {

            boolean anothers = task.attachment() != null
                    && running.get().attachment() != null
                    && !task.attachment().equals(running.get().attachment());
            return anothers ? behind(task, running.get()) : running(running.get());
        }
        Progress progress = Progress.waiting(task.kind(), state.callee(task), task.trouble(state.storage));
        return planner.hold(state, task, seen.now())
                .map(progress::heldBy)
                .orElseGet(() -> progress.reason() == null && planner.busy(state, task)
                        ? progress.heldBy(new Blocker(
                                WaitingFor.EARLIER_CALL,
                                "Another call for volume " + state.id
                                        + " is at the controller, which gets one at a time."))
                        : progress);
    }

    private Progress behind(Task task, Task running) {
        Progress own = Progress.waiting(task.kind(), state.callee(task), task.trouble(state.storage));
        Progress ahead = running(running);
        String reason = running.kind().activityType() + " for " + running.attachment() + " goes first.";
        if (own.reason() != null) {
            return own;
        }
        return ahead.waitingFor() == null
                ? own.heldBy(new Blocker(WaitingFor.EARLIER_CALL, reason))
                : own.heldBy(new Blocker(ahead.waitingFor(), reason + " " + ahead.reason()));
    }

    private Progress running(Task task) {
        NodePlacement lane = task.lane();
        // The memo is not written between two steps that go well, so Temporal may know of the next one.
        Optional<PendingActivity> pending = seen.on(TaskQueues.of(state.cluster, state.callee(task)))
                .or(() -> lane != null && state.flights().count() == 1
                        ? seen.pending().stream().findFirst()
                        : Optional.empty());
        RetryState trouble = task.trouble(state.storage);
        if (pending.isEmpty()) {
            return Progress.running(
                    new PendingActivity(task.kind(), "", 1, 0, false, seen.now(), null),
                    state.callee(task),
                    trouble,
                    seen.now());
        }
        return Progress.running(
                pending.get(),
                new Callee(pending.get().kind().side(), state.plugin(), task.node()),
                trouble,
                seen.now());
    }

    private List<Task> owedOn(NodePlacement lane) {
        return owed.computeIfAbsent(lane.node(), unused -> planner.owedOn(state, lane));
    }

    private List<String> warnings(Attachment attachment) {
        NodePlugin plugin = state.laneOf(attachment).info.plugin();
        boolean groupIgnored = !state.spec().mount().group().isEmpty()
                && plugin != null
                && plugin.health().fingerprint() != null
                && !plugin.has(Feature.VOLUME_MOUNT_GROUP);
        return groupIgnored
                ? List.of("mountGroup is not applied: plugin " + state.plugin() + " lacks VOLUME_MOUNT_GROUP.")
                : List.of();
    }
}
