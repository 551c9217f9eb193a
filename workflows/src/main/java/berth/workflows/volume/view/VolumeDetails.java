package berth.workflows.volume.view;

import berth.model.text.Kebab;
import berth.workflows.effect.RetryState;
import berth.workflows.entity.Markdown;
import berth.workflows.progress.Progress;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.Objects;

/** A volume at a glance, for the web UI. */
public final class VolumeDetails {
    private VolumeDetails() {}

    public static String of(VolumeView volume) {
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

    public static String ofTimer(VolumeState state, Planner planner, Instant at, Instant now) {
        return planner.owed(state)
                .filter(task -> planner.blocker(task, now)
                        .filter(blocker -> at.equals(blocker.until()))
                        .isPresent())
                .findFirst()
                .map(task -> {
                    RetryState retry = task.retry();
                    String where = task.node() == null ? "" : " on " + task.node();
                    return retry == null || !at.equals(retry.retryAt())
                            ? "Hold " + task.kind().callName(0) + where + " until no earlier call can land"
                            : "Retry " + retry.error().rpc() + where + " after "
                                    + retry.error().code();
                })
                .orElseGet(() -> state.attachments().stream()
                        .filter(each -> at.equals(each.deadline()))
                        .findFirst()
                        .map(each -> "Give up " + each + " unless it is attached by then")
                        .orElse("Let go of nodes that are no longer used"));
    }
}
