package berth.activities.node;

import static java.util.Objects.requireNonNull;

import berth.activities.call.CallNotSentException;
import berth.activities.call.CsiCaller;
import berth.activities.call.CsiMessages;
import berth.activities.call.StepAttempt;
import berth.activities.plugin.DriverErrors;
import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.NodeExpandVolumeRequest;
import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodeGetVolumeStatsResponse;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeUnpublishVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeRequest;
import berth.csi.v1.VolumeCondition;
import berth.csi.v1.VolumeUsage;
import berth.model.csi.CsiRpc;
import berth.model.id.AttachmentName;
import berth.model.report.VolumeStats;
import berth.workflows.activity.NodeActivities;
import berth.workflows.step.Call;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The steps that go to a plugin on this host. A driver's OK counts only if the mount table agrees. */
public final class CsiNodeActivities implements NodeActivities {
    private final CsiCaller caller;
    private final DataFolder folder;
    private final MountWatch mountWatch;
    private final Supplier<String> bootId;

    public CsiNodeActivities(CsiCaller caller, DataFolder folder, MountWatch mountWatch, Supplier<String> bootId) {
        this.caller = caller;
        this.folder = folder;
        this.mountWatch = mountWatch;
        this.bootId = bootId;
    }

    @Override
    public Reply.Mounted stageAndPublish(Call.NodePublish call) {
        return runStep(StepKind.STAGE_AND_PUBLISH, call.window(), call.site(), (attempt, paths) -> {
            ResolvedSecrets resolved = attempt.resolveSecrets(
                    call.site().credentials(), call.site().mount());
            attempt.perform(() -> {
                NodeStageVolumeRequest request = NodeStageVolumeRequest.newBuilder()
                        .setVolumeId(call.site().externalId().value())
                        .setStagingTargetPath(paths.stage().toString())
                        .setVolumeCapability(CsiMessages.capability(
                                call.capability(), call.site().mount(), resolved, attempt.driver()))
                        .putAllVolumeContext(call.volumeContext())
                        .putAllPublishContext(call.publishContext())
                        .putAllSecrets(resolved.secrets())
                        .build();
                VolumePaths.make(paths.stage());
                attempt.node().nodeStageVolume(request);
            });
            return mount(attempt, paths, call, resolved);
        });
    }

    @Override
    public Reply.Mounted publish(Call.NodePublish call) {
        return runStep(
                StepKind.PUBLISH,
                call.window(),
                call.site(),
                (attempt, paths) -> mount(
                        attempt,
                        paths,
                        call,
                        attempt.resolveSecrets(
                                call.site().credentials(), call.site().mount())));
    }

    @Override
    public Reply.Expanded expand(Call.NodeExpand call) {
        VolumeOnNode site = call.site();
        return runStep(StepKind.NODE_EXPAND, call.window(), site, (attempt, paths) -> {
            ResolvedSecrets resolved = attempt.resolveSecrets(site.credentials(), site.mount());
            NodeExpandVolumeRequest request = NodeExpandVolumeRequest.newBuilder()
                    .setVolumeId(site.externalId().value())
                    .setVolumePath(paths.target(call.target()).toString())
                    .setStagingTargetPath(stagingPath(site, paths))
                    .setCapacityRange(CsiMessages.range(call.capacity()))
                    .setVolumeCapability(
                            CsiMessages.capability(call.capability(), site.mount(), resolved, attempt.driver()))
                    .putAllSecrets(resolved.secrets())
                    .build();
            return new Reply.Expanded(attempt.node().nodeExpandVolume(request).getCapacityBytes(), false);
        });
    }

    @Override
    public Reply.Done unpublish(Call.NodeUnpublish call) {
        return undo(StepKind.UNPUBLISH, call.window(), call.site(), call.target());
    }

    @Override
    public Reply.Done unpublishAndUnstage(Call.NodeUnpublish call) {
        return undo(StepKind.UNPUBLISH_AND_UNSTAGE, call.window(), call.site(), call.target());
    }

    @Override
    public Reply.Done unstage(Call.NodeUnstage call) {
        return undo(StepKind.UNSTAGE, call.window(), call.site(), null);
    }

    @Override
    public VolumeStats stats(NodeTarget target, Duration timeout) {
        VolumeOnNode site = target.site();
        VolumePaths paths = folder.of(site.volume());
        NodeGetVolumeStatsRequest request = NodeGetVolumeStatsRequest.newBuilder()
                .setVolumeId(site.externalId().value())
                .setVolumePath(paths.target(target.target()).toString())
                .setStagingTargetPath(stagingPath(site, paths))
                .build();
        return caller.queryVolume(site, CsiRpc.NODE_GET_VOLUME_STATS, (channel, secrets) -> {
            NodeGetVolumeStatsResponse answer =
                    NodeGrpc.newBlockingStub(channel).withDeadlineAfter(timeout).nodeGetVolumeStats(request);
            VolumeCondition condition = answer.getVolumeCondition();
            return new VolumeStats(
                    target.node(),
                    usage(answer, VolumeUsage.Unit.BYTES),
                    usage(answer, VolumeUsage.Unit.INODES),
                    answer.hasVolumeCondition()
                            ? new VolumeStats.Condition(
                                    condition.getAbnormal(),
                                    DriverErrors.shorten(secrets.redact(condition.getMessage())))
                            : null,
                    null);
        });
    }

    private Reply.Mounted mount(
            StepAttempt attempt, VolumePaths paths, Call.NodePublish call, ResolvedSecrets resolved) {
        VolumeOnNode site = call.site();
        Path target = paths.target(call.target());
        NodePublishVolumeRequest request = NodePublishVolumeRequest.newBuilder()
                .setVolumeId(site.externalId().value())
                .setStagingTargetPath(stagingPath(site, paths))
                .setTargetPath(target.toString())
                .setVolumeCapability(
                        CsiMessages.capability(call.capability(), site.mount(), resolved, attempt.driver()))
                .setReadonly(call.readOnly())
                .putAllVolumeContext(call.volumeContext())
                .putAllPublishContext(call.publishContext())
                .putAllSecrets(resolved.secrets())
                .build();
        VolumePaths.make(requireNonNull(target.getParent()));
        attempt.node().nodePublishVolume(request);
        if (!paths.targetPresent(paths.mounts(), call.target())) {
            throw okContradictedBy("nothing is mounted at " + target
                    + ". If the plugin runs in a container, its mounts must propagate to the host");
        }
        mountWatch.watch(site.volume(), call.target());
        return new Reply.Mounted(target.toString());
    }

    private Reply.Done undo(StepKind kind, SendWindow window, VolumeOnNode site, @Nullable AttachmentName target) {
        return runStep(kind, window, site, (attempt, paths) -> {
            attempt.redactOnly(site.credentials(), site.mount());
            attempt.verifyUndoWith(rpc -> rpc == CsiRpc.NODE_UNSTAGE_VOLUME
                    ? !paths.stageMounted(paths.mounts())
                    : !paths.targetMounted(paths.mounts(), requireNonNull(target)));
            if (target != null) {
                mountWatch.unwatch(site.volume(), target);
                attempt.perform(() -> {
                    attempt.node()
                            .nodeUnpublishVolume(NodeUnpublishVolumeRequest.newBuilder()
                                    .setVolumeId(site.externalId().value())
                                    .setTargetPath(paths.target(target).toString())
                                    .build());
                    if (!paths.clearTarget(target)) {
                        throw okContradictedBy(paths.target(target) + " is still mounted");
                    }
                });
                paths.removeTarget(target);
            }
            if (kind != StepKind.UNPUBLISH) {
                attempt.perform(() -> {
                    attempt.node()
                            .nodeUnstageVolume(NodeUnstageVolumeRequest.newBuilder()
                                    .setVolumeId(site.externalId().value())
                                    .setStagingTargetPath(paths.stage().toString())
                                    .build());
                    if (!paths.clearStage()) {
                        throw okContradictedBy(paths.stage() + " is still mounted");
                    }
                });
                paths.removeStage();
            }
            return new Reply.Done();
        });
    }

    private <R> R runStep(
            StepKind kind, SendWindow window, VolumeOnNode site, BiFunction<StepAttempt, VolumePaths, R> calls) {
        return caller.runStep(kind, window, site.volume(), attempt -> {
            String boot = bootId.get();
            if (site.bootId() != null && !site.bootId().equals(boot)) {
                throw CallNotSentException.rebooted(boot);
            }
            return calls.apply(attempt, folder.of(site));
        });
    }

    private static StatusRuntimeException okContradictedBy(String fact) {
        return Status.INTERNAL
                .withDescription("the driver answered OK, but " + fact)
                .asRuntimeException();
    }

    private static String stagingPath(VolumeOnNode site, VolumePaths paths) {
        return site.staged() ? paths.stage().toString() : "";
    }

    private static VolumeStats.@Nullable Usage usage(NodeGetVolumeStatsResponse answer, VolumeUsage.Unit unit) {
        return answer.getUsageList().stream()
                .filter(each -> each.getUnit() == unit)
                .findFirst()
                .map(each -> new VolumeStats.Usage(each.getTotal(), each.getUsed(), each.getAvailable()))
                .orElse(null);
    }
}
