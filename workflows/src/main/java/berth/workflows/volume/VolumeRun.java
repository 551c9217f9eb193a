package berth.workflows.volume;

import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.problem.Refusal;
import berth.model.report.AuditReport;
import berth.model.report.TimelineEntry;
import berth.model.report.UsageReading;
import berth.model.secret.Sealed;
import berth.workflows.activity.ActivityPolicies;
import berth.workflows.activity.HostActivities;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.MountFinding;
import berth.workflows.ledger.Disk;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.message.Dependant;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.message.Message;
import berth.workflows.message.NodeUpdate;
import berth.workflows.message.RevertOrder;
import berth.workflows.progress.Observation;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.runtime.EntityLoop;
import berth.workflows.runtime.LazyEntityLoop;
import berth.workflows.step.MountStatus;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.request.Drift;
import berth.workflows.volume.rules.FillUpkeep;
import berth.workflows.volume.rules.Reverts;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volume.rules.VolumeEvents;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeViews;
import io.temporal.activity.ActivityOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One run of a volume's workflow. Handlers record intent and return; {@link EntityLoop} does the work. */
public final class VolumeRun implements VolumeWorkflow {
    private final LazyEntityLoop<Volume> volume;
    private final Consumer<FinishedAttachment> observer;

    public VolumeRun(Start<Volume> start, Consumer<FinishedAttachment> observer) {
        this.observer = finished -> {
            if (!WorkflowUnsafe.isReplaying()) {
                observer.accept(finished);
            }
        };
        volume = new LazyEntityLoop<>(start);
        volume.entity().ifPresent(v -> v.reportTo(this.observer));
    }

    @Override
    public void run(Start<Volume> start) {
        volume.run();
    }

    @Override
    public void checkDefine(DefineRequest request) {
        RefusalFailures.validate(() -> {
            if (volume.vacant()) {
                volume.requireNotOvertaken(request.stamp());
                Volume.checkCreate(request, EntityLoop.now());
            } else {
                volume.require().requests(EntityLoop.now()).checkChange(request);
            }
        });
    }

    @Override
    public Defined define(DefineRequest request) {
        if (volume.entity().isEmpty()) {
            Volume created = Volume.create(request, EntityLoop.now());
            created.reportTo(observer);
            volume.create(created, request.spec().plugin());
            return new Defined(request.uid(), 0);
        }
        return volume.answer(
                (v, now) -> new Defined(v.memo().uid(), v.requests(now).change(request)));
    }

    @Override
    public void checkDelete(DeleteRequest request) {
        RefusalFailures.validate(() ->
                volume.entity().ifPresent(v -> v.requests(EntityLoop.now()).checkDelete(request)));
    }

    @Override
    public void delete(DeleteRequest request) {
        volume.delete((v, now) -> v.requests(now).delete(request));
    }

    @Override
    public void forestall(DeleteRequest request) {
        volume.forestall(request.stamp(), (v, now) -> v.requests(now).deleteIfAllowed(request));
    }

    @Override
    public void checkDependant(Dependant copy) {
        RefusalFailures.validate(() -> {
            VolumeState state = volume.require().memo();
            state.revert().requireNone(state.id(), "copy it");
            state.safeguards().dependants().checkAdd(copy, "Volume " + state.id(), state.phase(), EntityLoop.now());
        });
    }

    @Override
    public void addDependant(Dependant copy) {
        volume.apply((v, now) -> v.memo().safeguards().dependants().add(copy));
    }

    @Override
    public void copyDone(String uid) {
        volume.apply((v, now) -> v.memo().safeguards().dependants().remove(uid));
    }

    @Override
    public void checkAttach(AttachRequest request, boolean holds) {
        RefusalFailures.validate(
                () -> volume.require().requests(EntityLoop.now()).checkAttach(request));
    }

    @Override
    public AttachmentView attach(AttachRequest request, boolean holds) {
        AttachmentView accepted = volume.answer((v, now) -> v.requests(now).attach(request));
        if (!holds) {
            return accepted;
        }
        VolumeState state = volume.entity().orElseThrow().memo();
        Attachment attachment = state.withUid(accepted.uid()).orElse(null);
        volume.hold(() -> attachment == null
                || attachment.ready()
                || attachment.failed()
                || state.withUid(accepted.uid()).isEmpty());
        return views(state)
                .attachment(accepted.uid())
                .orElseGet(() -> VolumeViews.gone(accepted, attachment, EntityLoop.now()));
    }

    @Override
    public void checkDetach(DetachRequest request, boolean holds) {
        RefusalFailures.validate(
                () -> volume.require().requests(EntityLoop.now()).checkDetach(request));
    }

    @Override
    public Detaching detachAndReport(DetachRequest request, boolean holds) {
        VolumeState state = volume.entity().orElseThrow().memo();
        List<String> uids = new VolumeUsage(state).coveredBy(request);
        Optional<AttachmentView> before = views(state).firstOf(uids);
        detach(request);
        volume.hold(
                () -> !holds || uids.stream().allMatch(uid -> state.withUid(uid).isEmpty()));
        Optional<AttachmentView> left = views(state).firstOf(uids);
        return new Detaching(uids, left.or(() -> before).orElse(null), left.isEmpty());
    }

    @Override
    public void detach(DetachRequest request) {
        volume.apply((v, now) -> v.requests(now).detach(request));
    }

    @Override
    public void checkForce(DetachRequest request) {
        RefusalFailures.validate(() -> request.stamp().requireFresh(EntityLoop.now()));
    }

    @Override
    public void force(DetachRequest request) {
        MountStatus seen = volume.entity()
                .flatMap(v -> v.requests(EntityLoop.now())
                        .targetToInspect(request)
                        .flatMap(target -> inspect(v.memo().cluster(), target)))
                .orElse(null);
        try {
            volume.apply((v, now) -> v.requests(now).force(request, seen));
        } catch (Refusal stillMounted) {
            throw RefusalFailures.toFailure(stillMounted);
        }
    }

    @Override
    public void checkRevert(RevertOrder order) {
        RefusalFailures.validate(() -> new Reverts(volume.require().memo(), EntityLoop.now()).check(order));
    }

    @Override
    public VolumeId revert(RevertOrder order) {
        return volume.answer((v, now) -> new Reverts(v.memo(), now).ask(order));
    }

    @Override
    public void checkExchange(RevertOrder order, SavedVolume old) {
        RefusalFailures.validate(() -> new Reverts(volume.require().memo(), EntityLoop.now()).checkExchange(order));
    }

    @Override
    public Disk exchange(RevertOrder order, SavedVolume old) {
        return volume.answer((v, now) -> new Reverts(v.memo(), now).exchange(order, old));
    }

    @Override
    public void revertDone() {
        volume.apply((v, now) -> v.memo().revert().released());
    }

    @Override
    public void usageRead(UsageReading reading) {
        volume.apply((v, now) -> new FillUpkeep(v.memo(), now).read(reading));
    }

    @Override
    public void checkAdopt(AdoptRequest request) {
        RefusalFailures.validate(() -> {
            request.stamp().requireFresh(EntityLoop.now());
            if (!volume.vacant() || request.volume().isEmpty()) {
                VolumeEvents events = volume.require().events(EntityLoop.now());
                Optional.ofNullable(request.host()).ifPresent(events::checkReport);
            }
        });
    }

    @Override
    public AdoptRequest.Outcome adopt(AdoptRequest request) {
        if (volume.entity().isEmpty()) {
            Volume restored = Volume.from(request, EntityLoop.now());
            restored.reportTo(observer);
            volume.create(restored, restored.memo().plugin());
        }
        AdoptRequest.HostReport report = request.host();
        return new AdoptRequest.Outcome(
                report == null
                        ? List.of()
                        : volume.answer((v, now) -> v.events(now).hostReported(report)));
    }

    @Override
    public void checkSupersede(VolumeId by) {
        RefusalFailures.validate(() -> volume.require().events(EntityLoop.now()).checkSuperseded());
    }

    @Override
    public void supersede(VolumeId by) {
        volume.apply((v, now) -> v.events(now).superseded(by));
    }

    @Override
    public void foundLarger(long bytes) {
        volume.apply((v, now) -> v.events(now).foundLarger(bytes));
    }

    @Override
    public AuditReport reconcile(Drift drift) {
        return new AuditReport(
                volume.entity().isEmpty()
                        ? List.of()
                        : volume.answer((v, now) -> v.events(now).drifted(drift)),
                List.of(),
                List.of());
    }

    @Override
    public void reseal(Map<String, Sealed> replacements) {
        volume.apply((v, now) -> v.requests(now).reseal(replacements));
    }

    @Override
    public void release(Message.Release request) {
        volume.apply((v, now) -> v.requests(now).release(request));
    }

    @Override
    public void releaseAll(List<Message.Release> requests) {
        volume.apply((v, now) -> requests.forEach(v.requests(now)::release));
    }

    @Override
    public void nodeChanged(NodeUpdate update) {
        volume.apply((v, now) -> v.events(now).nodeChanged(update));
    }

    @Override
    public void mountLost(NodeId node, AttachmentName name) {
        volume.apply((v, now) -> v.events(now).mountLost(node, name));
    }

    @Override
    public void mountChecked(NodeId node, AttachmentName name, MountFinding finding) {
        volume.apply((v, now) -> v.events(now).mountChecked(node, name, finding));
    }

    @Override
    public void controllerChanged(ControllerInfo info) {
        volume.apply((v, now) -> v.events(now).controllerChanged(info));
    }

    @Override
    public void settingsChanged(ClusterSettings settings) {
        volume.apply((v, now) -> v.events(now).settingsChanged(settings));
    }

    @Override
    public void retryNow() {
        volume.apply((v, now) -> v.events(now).retryNow());
    }

    @Override
    public List<TimelineEntry> timeline() {
        return volume.entity().map(Volume::timeline).orElse(List.of());
    }

    private static VolumeViews views(VolumeState state) {
        return new VolumeViews(state, Observation.at(EntityLoop.now()));
    }

    private static Optional<MountStatus> inspect(ClusterId cluster, NodeTarget target) {
        ActivityOptions options = ActivityPolicies.forPing(
                TaskQueues.host(cluster, target.node()),
                "Is " + target.target() + " mounted on " + target.node() + "?");
        try {
            return Optional.of(
                    Workflow.newActivityStub(HostActivities.class, options).inspect(target));
        } catch (ActivityFailure silence) {
            return Optional.empty();
        }
    }
}
