package berth.core.volume;

import berth.core.Stamp;
import berth.core.csi.AccessMode;
import berth.core.csi.Code;
import berth.core.csi.CsiRpc;
import berth.core.csi.Feature;
import berth.core.csi.RetryTable;
import berth.core.id.AttachmentName;
import berth.core.id.NodeId;
import berth.core.node.NodeInfo;
import berth.core.plugin.Surroundings;
import berth.core.step.CallError;
import berth.core.step.Reply;
import berth.core.step.Step;
import berth.core.step.StepFailure;
import berth.core.step.StepKind;
import berth.core.view.AttachmentView;
import berth.core.view.Observation;
import berth.core.view.VolumeView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A volume whose steps a test answers by hand. */
final class HandDriven {
    static final Feature[] FULL = {
        Feature.CREATE_DELETE_VOLUME,
        Feature.PUBLISH_UNPUBLISH_VOLUME,
        Feature.EXPAND_VOLUME,
        Feature.ONLINE,
        Feature.MODIFY_VOLUME
    };

    final Volume volume;
    final Surroundings surroundings;
    Instant now = Samples.START;
    private int requests;

    HandDriven(VolumeSpec spec, Feature... controller) {
        surroundings = Samples.surroundings(controller);
        volume = Volume.create(Samples.definition(spec, surroundings, now), now);
    }

    static HandDriven ready(AccessMode... modes) {
        HandDriven db = new HandDriven(Samples.spec(Samples.EXTERNAL, null, modes), FULL);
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
                Samples.START,
                Samples.nodePlugin(csiNodeId, 0, Feature.STAGE_UNSTAGE_VOLUME, Feature.EXPAND_VOLUME));
    }

    AttachmentView attach(String name, String node) {
        return attach(name, AttachmentWish.on(new NodeId(node)));
    }

    AttachmentView attach(String name, AttachmentWish wish) {
        now = now.plusMillis(1);
        NodeInfo node = node(wish.node().value(), 1, "i-" + wish.node(), "boot-1");
        AttachRequest request = new AttachRequest(
                new AttachmentName(name), "uid-" + ++requests, wish, Samples.PLUGIN, node, surroundings, stamp());
        volume.requests(now).checkAttach(request);
        return volume.requests(now).attach(request);
    }

    DetachRequest detach(String name) {
        DetachRequest request = new DetachRequest(new AttachmentName(name), null, stamp());
        volume.requests(now).detach(request);
        return request;
    }

    long put(VolumeSpec spec) {
        Definition request = Samples.definition(spec, surroundings, now);
        volume.requests(now).checkChange(request);
        return volume.requests(now).change(request);
    }

    void delete(boolean destroy, boolean force) {
        Deletion request = new Deletion(destroy, force, surroundings, stamp());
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

    void pass(Duration time) {
        now = now.plus(time);
    }

    VolumeView view() {
        volume.settle(now);
        return volume.memo().view(Observation.at(now));
    }

    AttachmentView view(String name) {
        return view().attachment(new AttachmentName(name)).orElseThrow();
    }

    Stamp stamp() {
        return new Stamp("test", now);
    }

    private static Reply success(StepKind kind) {
        return switch (kind) {
            case CREATE -> new Reply.Created(Samples.EXTERNAL, 1 << 20, Map.of(), List.of());
            case EXPAND, NODE_EXPAND -> new Reply.Expanded(0, kind == StepKind.EXPAND);
            default -> SimulatedWorkers.replyTo(kind);
        };
    }
}
