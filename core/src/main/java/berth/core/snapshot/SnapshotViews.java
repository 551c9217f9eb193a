package berth.core.snapshot;

import berth.core.entity.Markdown;
import berth.core.step.Callee;
import berth.core.step.Queues;
import berth.core.step.Reply;
import berth.core.step.StepKind;
import berth.core.step.Trouble;
import berth.core.text.Kebab;
import berth.core.view.Observation;
import berth.core.view.Progress;
import berth.core.view.SnapshotView;
import java.util.Objects;

/** A snapshot as users see it. */
final class SnapshotViews {
    private final SnapshotState snapshot;
    private final SnapshotRequest request;
    private final Observation seen;

    SnapshotViews(SnapshotState snapshot, Observation seen) {
        this.snapshot = snapshot;
        this.request = snapshot.request();
        this.seen = seen;
    }

    SnapshotView view() {
        Reply.Snapshotted answer = snapshot.answer;
        Progress progress = progress();
        return new SnapshotView(
                request.name(),
                request.volume(),
                request.plugin(),
                answer == null ? null : answer.snapshotId(),
                snapshot.phase,
                answer == null ? 0 : answer.sizeBytes(),
                answer == null ? null : answer.createdAt(),
                snapshot.refusal()
                        .map(why -> progress.prefaced(why.detail(), null))
                        .orElse(progress));
    }

    String details() {
        return Markdown.text("%s of volume %s is %s. %s"
                .formatted(
                        request.name(),
                        request.volume(),
                        Kebab.of(snapshot.phase),
                        Objects.toString(view().progress().reason(), "")));
    }

    private Progress progress() {
        StepKind kind = snapshot.owed();
        if (kind == null) {
            return Progress.NONE;
        }
        Callee callee = snapshot.callee();
        Trouble trouble = snapshot.exists.trouble(kind.undoes());
        Progress waiting = Progress.waiting(kind, callee, trouble);
        return seen.overrule(seen.on(Queues.of(request.cluster(), callee))
                .map(pending -> Progress.running(pending, callee, trouble, seen.now()))
                .orElseGet(() ->
                        snapshot.hold(kind, seen.now()).map(waiting::heldBy).orElse(waiting)));
    }
}
