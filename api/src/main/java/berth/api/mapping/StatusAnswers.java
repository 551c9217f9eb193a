package berth.api.mapping;

import berth.api.service.lookup.TraceLinks;
import berth.api.service.status.ClusterStatus;
import berth.api.service.status.Survey;
import berth.api.service.status.Surveyor;
import berth.model.csi.AccessType;
import berth.model.rest.cluster.StatusJson;
import berth.model.rest.volume.VolumeOverviewJson;
import berth.workflows.volume.view.AttachmentView;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The answers that the console and {@code berth status} read. */
public final class StatusAnswers {
    private static final int MOST_PROBLEMS = 1000;

    private StatusAnswers() {}

    public static StatusJson status(ClusterStatus.Judged judged, TraceLinks.OfCluster links) {
        Survey survey = judged.survey();
        List<StatusJson.Trouble> problems = judged.problems();
        String state = !problems.isEmpty()
                ? StatusJson.TROUBLED
                : survey.workerAlive() == null ? StatusJson.UNKNOWN : StatusJson.WELL;
        return new StatusJson(
                survey.cluster().value(),
                state,
                survey.at(),
                survey.volumeCount(),
                attached(survey).count(),
                problems.stream().limit(MOST_PROBLEMS).toList(),
                Math.max(0, problems.size() - MOST_PROBLEMS),
                unchecked(survey),
                survey.nodesAsHeld().stream()
                        .map(node -> ClusterAnswers.node(node, links.node(node.name())))
                        .toList(),
                survey.plugins().stream()
                        .map(each -> new StatusJson.Plugin(
                                ClusterAnswers.plugin(
                                        each.view(), links.plugin(each.view().name())),
                                SettingsMapping.answer(each.settings())))
                        .toList(),
                survey.schedules().stream()
                        .map(each -> UpkeepMapping.schedule(each, links.schedule(each.name())))
                        .toList());
    }

    public static VolumeOverviewJson overview(ClusterStatus.Overview overview, TraceLinks.OfCluster links) {
        Surveyor.Detail detail = overview.detail();
        return new VolumeOverviewJson(
                VolumeAnswers.volume(detail.volume(), links),
                OptionalFields.ifPresent(overview.usage(), UpkeepMapping::usage),
                detail.nodes(),
                detail.timeline().stream().map(VolumeAnswers::event).toList(),
                OptionalFields.ifPresent(
                        overview.snapshots(),
                        all -> all.stream()
                                .map(each -> VolumeAnswers.snapshot(each, links))
                                .toList()));
    }

    private static List<String> unchecked(Survey survey) {
        List<String> notes = new ArrayList<>();
        if (survey.workerAlive() == null) {
            notes.add(
                    "Temporal keeps no worker heartbeats here, so a worker that is down is noticed only when it is needed.");
        }
        long unread = attached(survey)
                        .filter(each -> each.spec().capability().accessType() == AccessType.MOUNT)
                        .map(AttachmentView::volume)
                        .distinct()
                        .count()
                - survey.mountedUsage().size();
        if (unread > 0) {
            notes.add("No node has said how full "
                    + (unread == 1 ? "1 mounted volume is." : unread + " mounted volumes are."));
        }
        survey.schedules().stream()
                .filter(each -> each.lastRunAt() != null && each.coveredSince().isEmpty())
                .forEach(each -> notes.add("Schedule " + each.name() + " has selected no volume."));
        return notes;
    }

    private static Stream<AttachmentView> attached(Survey survey) {
        return survey.attachments().filter(each -> each.state() == AttachmentView.State.ATTACHED);
    }
}
