package berth.workflows.entity;

import berth.core.ClusterSettings;
import berth.core.Refusal;
import berth.core.entity.Notice;
import berth.core.id.AttachmentName;
import berth.core.id.ClusterId;
import berth.core.id.NodeId;
import berth.core.node.NodeNews;
import berth.core.plugin.ControllerInfo;
import berth.core.secret.Sealed;
import berth.core.step.Queues;
import berth.core.view.AttachmentView;
import berth.core.view.AuditReport;
import berth.core.view.TimelineEntry;
import berth.core.volume.AttachRequest;
import berth.core.volume.Definition;
import berth.core.volume.Deletion;
import berth.core.volume.DetachRequest;
import berth.core.volume.Drift;
import berth.core.volume.Inspection;
import berth.core.volume.Mounts;
import berth.core.volume.Volume;
import berth.workflows.api.HostActivities;
import berth.workflows.api.Refusals;
import berth.workflows.api.Start;
import berth.workflows.api.VolumeWorkflow;
import io.temporal.activity.ActivityOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One run of a volume's workflow. Handlers record intent and return; {@link EntityLoop} does the work. */
final class VolumeRun implements VolumeWorkflow {
    private final OnDemand<Volume> volume;

    VolumeRun(Start<Volume> start, Consumer<Notice.Finished> observer) {
        volume = new OnDemand<>(start, observer);
    }

    @Override
    public void run(Start<Volume> start) {
        volume.run();
    }

    @Override
    public void checkDefine(Definition request) {
        Refusals.validate(() -> {
            if (volume.vacant()) {
                Volume.checkCreate(request, EntityLoop.now());
            } else {
                volume.require().requests(EntityLoop.now()).checkChange(request);
            }
        });
    }

    @Override
    public Defined define(Definition request) {
        if (volume.entity().isEmpty()) {
            volume.create(Volume.create(request, EntityLoop.now()));
            return new Defined(request.uid(), 0);
        }
        return volume.answer(
                (v, now) -> new Defined(v.memo().uid(), v.requests(now).change(request)));
    }

    @Override
    public void checkDelete(Deletion request) {
        Refusals.validate(() ->
                volume.entity().ifPresent(v -> v.requests(EntityLoop.now()).checkDelete(request)));
    }

    @Override
    public void delete(Deletion request) {
        volume.delete((v, now) -> v.requests(now).delete(request));
    }

    @Override
    public void checkAttach(AttachRequest request) {
        Refusals.validate(() -> volume.require().requests(EntityLoop.now()).checkAttach(request));
    }

    @Override
    public AttachmentView attach(AttachRequest request) {
        return volume.answer((v, now) -> v.requests(now).attach(request));
    }

    @Override
    public void detach(DetachRequest request) {
        volume.apply((v, now) -> v.requests(now).detach(request));
    }

    @Override
    public void checkForce(DetachRequest request) {
        Refusals.validate(() -> request.stamp().requireFresh(EntityLoop.now()));
    }

    @Override
    public void force(DetachRequest request) {
        Mounts seen = volume.entity()
                .flatMap(v -> v.requests(EntityLoop.now())
                        .inspectionFor(request)
                        .flatMap(target -> inspect(v.cluster(), target)))
                .orElse(null);
        try {
            volume.apply((v, now) -> v.requests(now).force(request, seen));
        } catch (Refusal stillMounted) {
            throw Refusals.toFailure(stillMounted);
        }
    }

    @Override
    public AuditReport reconcile(Drift drift) {
        return new AuditReport(
                volume.entity().isEmpty()
                        ? List.of()
                        : volume.answer((v, now) -> v.news(now).drifted(drift)),
                List.of());
    }

    @Override
    public void reseal(Map<String, Sealed> replacements) {
        volume.apply((v, now) -> v.requests(now).reseal(replacements));
    }

    @Override
    public void release(Notice.Release request) {
        volume.apply((v, now) -> v.requests(now).release(request));
    }

    @Override
    public void nodeChanged(NodeNews news) {
        volume.apply((v, now) -> v.news(now).nodeChanged(news));
    }

    @Override
    public void mountLost(NodeId node, AttachmentName name) {
        volume.apply((v, now) -> v.news(now).mountLost(node, name));
    }

    @Override
    public void controllerChanged(ControllerInfo info) {
        volume.apply((v, now) -> v.news(now).controllerChanged(info));
    }

    @Override
    public void settingsChanged(ClusterSettings settings) {
        volume.apply((v, now) -> v.news(now).settingsChanged(settings));
    }

    @Override
    public void retryNow() {
        volume.apply((v, now) -> v.news(now).retryNow());
    }

    @Override
    public List<TimelineEntry> timeline() {
        return volume.entity().map(Volume::timeline).orElse(List.of());
    }

    private static Optional<Mounts> inspect(ClusterId cluster, Inspection target) {
        ActivityOptions options = Policies.forPing(
                Queues.host(cluster, target.node()), "Is " + target.target() + " mounted on " + target.node() + "?");
        try {
            return Optional.of(
                    Workflow.newActivityStub(HostActivities.class, options).inspect(target));
        } catch (ActivityFailure silence) {
            return Optional.empty();
        }
    }
}
