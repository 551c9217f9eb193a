package berth.workflows.volume.rules;

import berth.model.csi.AccessMode;
import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.csi.Feature;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.spec.AttachmentOptions;
import berth.model.spec.VolumeSpec;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.entity.Rules;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.Stamp;
import berth.workflows.progress.Observation;
import berth.workflows.protocol.Payloads;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import berth.workflows.volume.view.VolumeViews;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A volume whose steps a test answers by hand. */
final class HandDrivenVolume {
    static final Feature[] FULL = {
        Feature.CREATE_DELETE_VOLUME,
        Feature.PUBLISH_UNPUBLISH_VOLUME,
        Feature.EXPAND_VOLUME,
        Feature.ONLINE,
        Feature.MODIFY_VOLUME
    };

    Volume volume;
    final ClusterContext context;
    Instant now = VolumeSamples.START;
    private int requests;

    HandDrivenVolume(VolumeSpec spec, Feature... controller) {
        context = VolumeSamples.context(controller);
        volume = Volume.create(VolumeSamples.definition(spec, context, now), now);
        volume.memo().follow(Rules.LATEST);
    }

    static HandDrivenVolume ready(AccessMode... modes) {
        HandDrivenVolume db = new HandDrivenVolume(VolumeSamples.spec(VolumeSamples.EXTERNAL, null, modes), FULL);
        db.finish();
        return db;
    }

    static NodeInfo node(String name, long version, String csiNodeId, String bootId) {
        return new NodeInfo(
                new NodeId(name),
                version,
                NodeInfo.Standing.OPEN,
                "/data",
                bootId,
                VolumeSamples.START,
                VolumeSamples.nodePlugin(csiNodeId, 0, Feature.STAGE_UNSTAGE_VOLUME, Feature.EXPAND_VOLUME),
                true,
                List.of(),
                null,
                null);
    }

    AttachmentView attach(String name, String node) {
        return attach(name, AttachmentOptions.on(new NodeId(node)));
    }

    AttachmentView attach(String name, AttachmentOptions options) {
        now = now.plusMillis(1);
        NodeInfo node = node(options.node().value(), 1, "i-" + options.node(), "boot-1");
        AttachRequest request = new AttachRequest(
                new AttachmentName(name), "uid-" + ++requests, options, VolumeSamples.PLUGIN, node, context, stamp());
        volume.requests(now).checkAttach(request);
        return volume.requests(now).attach(request);
    }

    DetachRequest detach(String name) {
        DetachRequest request = new DetachRequest(new AttachmentName(name), null, stamp());
        volume.requests(now).detach(request);
        return request;
    }

    long put(VolumeSpec spec) {
        DefineRequest request = VolumeSamples.definition(spec, context, now);
        volume.requests(now).checkChange(request);
        return volume.requests(now).change(request);
    }

    void delete(boolean destroy, boolean force) {
        DeleteRequest request = new DeleteRequest(destroy, force, null, context, stamp());
        volume.requests(now).checkDelete(request);
        volume.requests(now).delete(request);
    }

    Optional<Step> next() {
        volume.settle(now);
        return volume.begin(now);
    }

    /** Fails the first call of the next step, as the driver would. */
    Step refuse(Code code) {
        Step step = next().orElseThrow();
        CsiRpc rpc = step.kind().rpcs().get(0);
        volume.failed(
                step,
                new StepFailure(
                        StepFailure.Cause.ANSWERED,
                        new CallError(rpc.wireName(), code, "no", now),
                        1,
                        0,
                        RetryTable.rule(rpc, code).mayHaveActed() ? 1 : 0,
                        false,
                        false,
                        null),
                now);
        return step;
    }

    Step answer(Reply reply) {
        Step step = next().orElseThrow();
        volume.succeeded(step, reply, now);
        return step;
    }

    /** Lets every step that is due succeed. */
    List<Step> finishSteps() {
        List<Step> steps = new ArrayList<>();
        for (Optional<Step> next = next(); next.isPresent(); next = next()) {
            steps.add(next.get());
            volume.succeeded(next.get(), success(next.get().kind()), now);
        }
        return steps;
    }

    List<StepKind> finish() {
        return finishSteps().stream().map(Step::kind).toList();
    }

    String stored() {
        return Payloads.JSON.valueToTree(volume).toString();
    }

    void restore(String stored) {
        try {
            volume = Payloads.JSON.readValue(stored, Volume.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    VolumeView view() {
        volume.settle(now);
        return new VolumeViews(volume.memo(), Observation.at(now)).volume();
    }

    AttachmentView view(String name) {
        return view().attachment(new AttachmentName(name)).orElseThrow();
    }

    Stamp stamp() {
        return new Stamp("test", now);
    }

    private static Reply success(StepKind kind) {
        return switch (kind) {
            case CREATE -> new Reply.Created(VolumeSamples.EXTERNAL, 1 << 20, Map.of(), List.of(), null, false);
            case EXPAND, NODE_EXPAND -> new Reply.Expanded(0, kind == StepKind.EXPAND, null);
            default -> VolumeSamples.replyTo(kind);
        };
    }
}
