package berth.workflows.snapshot.rules;

import berth.model.text.Kebab;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Markdown;
import berth.workflows.progress.Observation;
import berth.workflows.progress.Progress;
import berth.workflows.step.Callee;
import berth.workflows.step.Reply;
import berth.workflows.step.StepKind;
import java.util.Objects;
import java.util.Optional;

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
        Reply.Snapshotted answer = snapshot.answer();
        Progress progress = progress();
        return new SnapshotView(
                request.name(),
                request.volume(),
                request.plugin(),
                request.home(),
                answer == null ? null : answer.snapshotId(),
                snapshot.phase(),
                answer == null ? 0 : answer.sizeBytes(),
                answer == null ? null : answer.createdAt(),
                snapshot.refusal()
                        .map(why -> progress.prefaced(why.detail(), null))
                        .orElse(progress),
                request.scheduled() == null ? null : request.scheduled().schedule(),
                request.stamp().sentAt(),
                snapshot.stepsIn());
    }

    String details() {
        return Markdown.text("%s%s is %s. %s"
                .formatted(
                        request.name(),
                        request.registered() ? "" : " of volume " + request.volume(),
                        Kebab.of(snapshot.phase()),
                        Objects.toString(view().progress().reason(), "")));
    }

    private Progress progress() {
        StepKind kind = snapshot.owed();
        if (kind == null) {
            return seen.overrule(Optional.empty()).orElse(Progress.NONE);
        }
        Callee callee = snapshot.callee();
        RetryState retry = snapshot.retry(kind);
        Progress waiting = Progress.waiting(kind, callee, retry);
        return seen.overrule(seen.of(request.cluster(), callee)
                .map(pending -> Progress.running(pending, callee, retry, seen.now()))
                .orElseGet(() -> snapshot.blocker(kind, seen.now())
                        .map(waiting::blockedBy)
                        .orElse(waiting)));
    }
}
