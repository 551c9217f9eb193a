package berth.workflows.volume.state;

import berth.model.text.Kebab;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Markdown;
import berth.workflows.progress.Progress;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import java.time.Instant;
import java.util.Objects;

/** A volume at a glance, for the web UI. */
final class VolumeDetails {
    private VolumeDetails() {}

    static String of(VolumeView volume) {
        String heading = "**%s** is %s on plugin %s%s. %s"
                .formatted(
                        Markdown.text(volume.id().value()),
                        Kebab.of(volume.state()),
                        Markdown.text(volume.spec().plugin().value()),
                        volume.externalId() == null
                                ? ""
                                : ", as " + Markdown.text(volume.externalId().value()),
                        Markdown.text(volume.progress().reason()));
        if (volume.attachments().isEmpty()) {
            return heading;
        }
        return heading + "\n\n" + Markdown.list(volume.attachments().stream().map(VolumeDetails::line));
    }

    private static String line(AttachmentView attachment) {
        Progress progress = attachment.progress();
        return "%s on %s is %s%s. %s"
                .formatted(
                        attachment.name(),
                        attachment.spec().node(),
                        Kebab.of(attachment.state()),
                        progress.step() == null ? "" : ", at " + progress.step(),
                        Objects.toString(progress.reason(), ""));
    }

    static String ofTimer(VolumeState state, Planner planner, Instant at, Instant now) {
        return planner.owed(state)
                .filter(task -> planner.hold(state, task, now)
                        .filter(hold -> at.equals(hold.until()))
                        .isPresent())
                .findFirst()
                .map(task -> {
                    RetryState trouble = task.trouble(state.storage);
                    String where = task.node() == null ? "" : " on " + task.node();
                    return trouble == null || !at.equals(trouble.retryAt())
                            ? "Hold " + task.kind().callName(0) + where + " until no earlier call can land"
                            : "Retry " + trouble.error().rpc() + where + " after "
                                    + trouble.error().code();
                })
                .orElseGet(() -> state.attachments.stream()
                        .filter(each -> at.equals(each.deadline()))
                        .findFirst()
                        .map(each -> "Give up " + each + " unless it is attached by then")
                        .orElse("Let go of nodes that are no longer used"));
    }
}
