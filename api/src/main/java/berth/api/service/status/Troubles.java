package berth.api.service.status;

import static java.util.Objects.requireNonNullElse;

import berth.api.service.schedule.ScheduleView;
import berth.model.csi.CallError;
import berth.model.id.Id;
import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.model.rest.cluster.StatusJson;
import berth.model.text.Kebab;
import berth.workflows.entity.Phase;
import berth.workflows.node.rules.NodeView;
import berth.workflows.plugin.rules.PluginView;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges a survey: what is wrong, since when, and what to run. */
final class Troubles {
    private static final int FULL_PERCENT = 90;
    /** Work that has not failed may take this long before it counts as stuck. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    /** Storage can take much longer to copy data. */
    private static final Duration PATIENCE_WITH_COPIES = Duration.ofHours(1);

    private final Survey survey;
    private final Map<List<String>, Instant> seenBefore;
    private final Map<List<String>, Instant> seen = new HashMap<>();
    private final List<StatusJson.Trouble> found = new ArrayList<>();

    private record Subject(String about, Id name) {}

    /** {@code earlier} dates what Temporal has no time for. */
    Troubles(Survey survey, @Nullable Troubles earlier) {
        this.survey = survey;
        this.seenBefore = earlier == null ? Map.of() : earlier.seen;
        cluster();
        survey.nodes().forEach(this::node);
        survey.plugins().forEach(plugin -> plugin(plugin.view()));
        Map<VolumeId, UsageReading> usage = survey.mountedUsage();
        survey.volumes()
                .forEach(volume -> volume(volume, usage.get(volume.view().id())));
        survey.snapshots().forEach(this::snapshot);
        survey.schedules().forEach(this::schedule);
        found.sort(Comparator.comparing((StatusJson.Trouble each) -> !each.critical())
                .thenComparing(StatusJson.Trouble::since));
    }

    Survey survey() {
        return survey;
    }

    List<StatusJson.Trouble> all() {
        return Collections.unmodifiableList(found);
    }

    private void cluster() {
        Subject cluster = new Subject("cluster", survey.cluster());
        Optional.ofNullable(survey.frozen())
                .ifPresent(frozen -> critical(
                        "cluster-frozen",
                        cluster,
                        "It is frozen, so nothing can be attached. " + frozen.reason(),
                        frozen.since(),
                        "cluster recovery"));
        if (Boolean.FALSE.equals(survey.workerAlive())) {
            critical(
                    "no-cluster-worker",
                    cluster,
                    "No cluster worker is alive, so nothing can be attached, detached or snapshotted. Mounted volumes keep working.",
                    null,
                    "worker cluster");
        }
    }

    private void node(NodeView node) {
        Subject subject = new Subject("node", node.name());
        String command = "node status " + word(node.name());
        if (node.state() == NodeView.State.UNREACHABLE) {
            critical(
                    "node-unreachable",
                    subject,
                    requireNonNullElse(node.progress().reason(), "Its worker is silent.")
                            + " Start its worker, or if the host is off, fence it.",
                    null,
                    command);
        } else if (!node.settled() && isStuck(node.progress(), firstSeen("unsettled", subject), PATIENCE)) {
            add("node-stuck", false, subject, node.progress(), firstSeen("unsettled", subject), command);
        } else if (node.state() != NodeView.State.FENCED) {
            node.plugins().forEach((name, plugin) -> {
                if (!plugin.health().healthy()) {
                    critical(
                            "plugin-unhealthy",
                            subject,
                            "Plugin " + name + " is unhealthy on this node. "
                                    + requireNonNullElse(plugin.health().message(), ""),
                            null,
                            command);
                }
            });
        }
    }

    private void plugin(PluginView plugin) {
        if (plugin.controller() != null && !plugin.controller().healthy()) {
            critical(
                    "controller-unhealthy",
                    new Subject("plugin", plugin.name()),
                    "Its controller is unhealthy. "
                            + requireNonNullElse(plugin.controller().message(), Objects.toString(plugin.reason(), "")),
                    null,
                    "plugin status " + word(plugin.name()));
        }
    }

    private void volume(Survey.Busy busy, @Nullable UsageReading usage) {
        VolumeView volume = busy.view();
        Subject subject = new Subject("volume", volume.id());
        String explain = "explain " + word(volume.id());
        if (busy.terminatedAt() != null) {
            critical(
                    "volume-terminated",
                    subject,
                    "Its workflow was terminated, so it cannot be attached, detached or repaired. It may still be mounted.",
                    busy.terminatedAt(),
                    "volume recover " + word(volume.id()));
            return;
        }
        Instant since = volume.settled()
                ? survey.at()
                : requireNonNullElse(busy.failingSince(), firstSeen("unsettled", subject));
        if (!volume.settled() && isStuck(volume.progress(), since, PATIENCE_WITH_COPIES)) {
            add(
                    "volume-stuck",
                    false,
                    subject,
                    volume.progress()
                            .prefaced(
                                    volume.state() == Phase.READY
                                            ? "A change of it is stuck."
                                            : "It is stuck " + Kebab.of(volume.state()) + ".",
                                    null),
                    since,
                    explain);
        }
        volume.attachments().forEach(each -> attachment(each, subject, explain));
        volume.condition()
                .ifPresent(condition -> critical(
                        busy.conflict() == null ? "volume-abnormal" : "volume-conflict",
                        subject,
                        requireNonNullElse(busy.conflict(), condition.message()),
                        condition.since(),
                        explain));
        fullness(busy, usage, subject);
    }

    private void attachment(AttachmentView attachment, Subject volume, String command) {
        String which = "Attachment %s on node %s"
                .formatted(attachment.name(), attachment.spec().node());
        Progress progress = attachment.progress();
        // A standby may rightly wait for months.
        boolean standby = attachment.spec().queue() && progress.waitingFor() == WaitingFor.VOLUME;
        if (attachment.state() == AttachmentView.State.FAILED) {
            add(
                    "attachment-failed",
                    false,
                    volume,
                    progress.prefaced(which + " failed.", null),
                    attachment.since(),
                    command);
        } else if (attachment.state() != AttachmentView.State.ATTACHED
                && !standby
                && isStuck(progress, attachment.since(), PATIENCE)) {
            add(
                    "attachment-stuck",
                    true,
                    volume,
                    progress.prefaced(which + " is stuck " + Kebab.of(attachment.state()) + ".", null),
                    attachment.since(),
                    command);
        }
    }

    private void fullness(Survey.Busy volume, @Nullable UsageReading usage, Subject subject) {
        int bytes = usage == null ? 0 : (int) usage.bytes().percentUsed();
        int inodes = usage == null || usage.inodes() == null
                ? 0
                : (int) usage.inodes().percentUsed();
        if (Math.max(bytes, inodes) >= FULL_PERCENT || volume.cannotGrow() != null) {
            long size = Math.max(
                    volume.view().capacityBytes(),
                    usage == null ? 0 : usage.bytes().total());
            String used = usage == null
                    ? ""
                    : inodes > bytes ? "It has used " + inodes + "% of its inodes. " : "It is " + bytes + "% full. ";
            String command = "volume grow " + word(subject.name) + " --size " + (((size + size / 2) >> 30) + 1) + "GiB";
            add(
                    "volume-full",
                    Math.max(bytes, inodes) >= 98,
                    subject,
                    reason(used + Objects.toString(volume.cannotGrow(), "")),
                    null,
                    command);
        }
    }

    private void snapshot(Survey.Unready unready) {
        SnapshotView snapshot = unready.view();
        Subject subject = new Subject("snapshot", snapshot.name());
        Instant since = snapshot.state() == Phase.CREATING ? snapshot.askedAt() : firstSeen("unsettled", subject);
        if (unready.terminatedAt() != null) {
            add(
                    "snapshot-terminated",
                    false,
                    subject,
                    reason("Its workflow was terminated."),
                    unready.terminatedAt(),
                    "gc");
        } else if (snapshot.state() != Phase.READY && isStuck(snapshot.progress(), since, PATIENCE_WITH_COPIES)) {
            add(
                    "snapshot-stuck",
                    false,
                    subject,
                    snapshot.progress().prefaced("It is stuck " + Kebab.of(snapshot.state()) + ".", null),
                    since,
                    "snapshot status " + word(snapshot.name()));
        }
    }

    private void schedule(ScheduleView schedule) {
        Subject subject = new Subject("schedule", schedule.name());
        String command = "schedule status " + word(schedule.name());
        if (schedule.late() != null) {
            critical(
                    "schedule-late",
                    subject,
                    schedule.late().reason() + " " + Objects.toString(schedule.lastError(), ""),
                    schedule.late().since(),
                    command);
        } else if (schedule.lastError() != null) {
            add("schedule-failing", false, subject, reason(schedule.lastError()), null, command);
        }
    }

    private boolean isStuck(Progress progress, Instant since, Duration patience) {
        WaitingFor awaited = progress.waitingFor();
        return progress.lastError() != null
                || awaited == WaitingFor.OPERATOR
                || awaited == WaitingFor.NODE
                || awaited == WaitingFor.WORKLOAD
                || since.plus(patience).isBefore(survey.at());
    }

    private void critical(String kind, Subject subject, String reason, @Nullable Instant since, String command) {
        add(kind, true, subject, reason(reason), since, command);
    }

    private void add(
            String kind,
            boolean critical,
            Subject subject,
            Progress progress,
            @Nullable Instant since,
            String command) {
        String reason =
                Objects.toString(progress.reason(), "It has not finished.").strip();
        CallError error = progress.lastError();
        String cluster = survey.cluster().value().equals("default") ? "" : " --cluster " + word(survey.cluster());
        found.add(new StatusJson.Trouble(
                kind,
                critical,
                subject.about,
                subject.name.value(),
                error == null || reason.contains(error.message().strip())
                        ? reason
                        : reason + " The last error: " + error.sentence(),
                since == null ? firstSeen(kind, subject) : since,
                progress.nextRetryAt(),
                "berth " + command + cluster));
    }

    private Instant firstSeen(String kind, Subject subject) {
        return seen.computeIfAbsent(
                List.of(kind, subject.about, subject.name.value()), key -> seenBefore.getOrDefault(key, survey.at()));
    }

    private static Progress reason(String text) {
        return Progress.NONE.prefaced(text, null);
    }

    /** Of all that a name may have, only brackets mean something to a shell. */
    private static String word(Id name) {
        return name.value().matches(".*[\\[\\]].*") ? "'" + name + "'" : name.value();
    }
}
