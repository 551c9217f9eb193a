package berth.activities.node;

import static java.util.Objects.requireNonNull;

import berth.activities.call.AnswerChecks;
import berth.activities.call.CallNotSentException;
import berth.activities.call.CsiCaller;
import berth.activities.call.StepAttempt;
import berth.activities.host.MountEntry;
import berth.activities.plugin.DriverErrors;
import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.NodeExpandVolumeRequest;
import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodeGetVolumeStatsResponse;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.VolumeCondition;
import berth.csi.v1.VolumeUsage;
import berth.model.csi.AccessType;
import berth.model.csi.CsiRpc;
import berth.model.id.AttachmentName;
import berth.model.id.VolumeId;
import berth.model.report.VolumeStats;
import berth.workflows.activity.NodeActivities;
import berth.workflows.ledger.Holding;
import berth.workflows.step.Call;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;
import io.grpc.StatusRuntimeException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The steps that go to a plugin on this host. A driver's OK counts only if the mount table agrees. */
public final class CsiNodeActivities implements NodeActivities {
    private static final String WRITABLE = "a read-only mount was asked for, and it made a writable one";

    private final CsiCaller caller;
    private final NodeHost host;

    public CsiNodeActivities(CsiCaller caller, NodeHost host) {
        this.caller = caller;
        this.host = host;
    }

    @Override
    public Reply.Mounted stageAndPublish(Call.NodePublish call) {
        return runStep(StepKind.STAGE_AND_PUBLISH, call.window(), call.site(), call.holding(), (attempt, paths) -> {
            attempt.perform(() -> {
                ResolvedSecrets resolved = attempt.resolveSecrets(
                        call.site().credentials(), call.site().mount());
                NodeStageVolumeRequest request = NodeRequests.stage(call, paths, resolved, attempt.driver());
                requireStageAsMade(call.site(), paths, true);
                paths.makeStage();
                attempt.node().nodeStageVolume(request);
            });
            return mount(attempt, paths, call);
        });
    }

    @Override
    public Reply.Mounted publish(Call.NodePublish call) {
        return runStep(StepKind.PUBLISH, call.window(), call.site(), call.holding(), (attempt, paths) -> {
            requireStageAsMade(call.site(), paths, false);
            return mount(attempt, paths, call);
        });
    }

    @Override
    public Reply.Expanded expand(Call.NodeExpand call) {
        VolumeOnNode site = call.site();
        return runStep(StepKind.NODE_EXPAND, call.window(), site, call.holding(), (attempt, paths) -> {
            NodeExpandVolumeRequest request = NodeRequests.expand(
                    call, paths, attempt.resolveSecrets(site.credentials(), site.mount()), attempt.driver());
            long bytes = attempt.node().nodeExpandVolume(request).getCapacityBytes();
            return new Reply.Expanded(bytes, false, AnswerChecks.requireGrown(call.capacity(), bytes, call.window()));
        });
    }

    @Override
    public Reply.Done unpublish(Call.NodeUnpublish call) {
        return undo(StepKind.UNPUBLISH, call.window(), call.site(), call.target(), call.awaitWorkloads());
    }

    @Override
    public Reply.Done unpublishAndUnstage(Call.NodeUnpublish call) {
        return undo(StepKind.UNPUBLISH_AND_UNSTAGE, call.window(), call.site(), call.target(), call.awaitWorkloads());
    }

    @Override
    public Reply.Done unstage(Call.NodeUnstage call) {
        return undo(StepKind.UNSTAGE, call.window(), call.site(), null, call.awaitWorkloads());
    }

    @Override
    public VolumeStats stats(NodeTarget target, Duration timeout) {
        VolumeOnNode site = target.site();
        NodeGetVolumeStatsRequest request =
                NodeRequests.stats(site, target.target(), host.folder().of(site.volume()));
        return caller.queryVolume(site, CsiRpc.NODE_GET_VOLUME_STATS, (channel, secrets) -> {
            NodeGetVolumeStatsResponse answer =
                    NodeGrpc.newBlockingStub(channel).withDeadlineAfter(timeout).nodeGetVolumeStats(request);
            VolumeCondition said = answer.getVolumeCondition();
            VolumeStats.Condition condition = answer.hasVolumeCondition()
                    ? new VolumeStats.Condition(
                            said.getAbnormal(), DriverErrors.shorten(secrets.redact(said.getMessage())))
                    : null;
            Optional<String> seen = host.held()
                    .of(site.volume())
                    .flatMap(held -> held.target(target.target()))
                    .map(made -> host.watch().lastReported(site.volume(), made).message());
            return new VolumeStats(
                    target.node(),
                    usage(answer, VolumeUsage.Unit.BYTES),
                    usage(answer, VolumeUsage.Unit.INODES),
                    said.getAbnormal() || seen.isEmpty() ? condition : new VolumeStats.Condition(true, seen.get()),
                    null);
        });
    }

    /** A driver would publish whatever is at the staging path, the host's own disk included. */
    private void requireStageAsMade(VolumeOnNode site, VolumePaths paths, boolean stagesFirst) {
        host.held()
                .of(site.volume())
                .map(HeldVolume::stage)
                .filter(made -> site.staged())
                .ifPresent(made -> {
                    MountEntry now = paths.mounts().get(made.point());
                    if (now == null && !stagesFirst) {
                        throw CallNotSentException.mountsDisagree(
                                "the staging mount at " + made.point() + " has vanished");
                    }
                    if (now != null && !now.showsSameAs(made)) {
                        throw CallNotSentException.mountsDisagree("the staging mount at " + made.point()
                                + " has been replaced by a mount of type " + now.type());
                    }
                });
    }

    private Reply.Mounted mount(StepAttempt attempt, VolumePaths paths, Call.NodePublish call) {
        VolumeOnNode site = call.site();
        ResolvedSecrets resolved = attempt.resolveSecrets(site.credentials(), site.mount());
        Path target = paths.target(call.target());
        NodePublishVolumeRequest request = NodeRequests.publish(call, paths, resolved, attempt.driver());
        paths.makeTargetParent();
        attempt.node().nodePublishVolume(request);
        if (call.readOnly() && call.capability().accessType() != AccessType.BLOCK) {
            paths.targetMount(paths.mounts(), call.target())
                    .filter(made -> !made.readOnly())
                    .ifPresent(ReadOnlyRemount::propagate);
        }
        NavigableMap<String, MountEntry> mounts = paths.mounts();
        MountEntry mount = paths.targetMount(mounts, call.target()).orElse(null);
        if (mount == null && !VolumePaths.isLinkOrDevice(target)) {
            throw AnswerChecks.contradicted("nothing is mounted at " + target
                    + ". If the plugin runs in a container, its mounts must propagate to the host");
        }
        HeldVolume held = host.held().of(site.volume()).orElse(HeldVolume.empty(caller.plugin(), site));
        // A call that is sent again finds the mount that is in use, whose faults are the watch's to report.
        HeldVolume.Target made = held.target(call.target())
                .filter(old -> !host.watch().lastReported(site.volume(), old).lostTarget())
                .filter(old -> old.mount() == null
                        ? mount == null
                        : mount != null && old.mount().showsSameAs(mount))
                .orElseGet(() -> accept(attempt, paths, call, mount));
        MountEntry stage = paths.stageMount(mounts).orElse(null);
        host.held()
                .put(held.withStage(stage == null && site.staged() ? held.stage() : stage)
                        .with(made));
        if (call.ownership() != null) {
            OwnershipSetter.set(target, call.ownership(), call.window().rpcTimeout());
        }
        return new Reply.Mounted(
                target.toString(), made.mountedAt(), call.readOnly() && !made.readOnly() ? WRITABLE : null);
    }

    private static HeldVolume.Target accept(
            StepAttempt attempt, VolumePaths paths, Call.NodePublish call, @Nullable MountEntry mount) {
        boolean block = call.capability().accessType() == AccessType.BLOCK;
        boolean bare = mount != null && !block && paths.showsBareStage(mount);
        boolean writable = mount != null && !block && call.readOnly() && !mount.readOnly();
        if (!bare && !(writable && call.window().checksAnswers())) {
            return new HeldVolume.Target(call.target(), Instant.now(), mount, call.readOnly() && !writable, block);
        }
        StatusRuntimeException refusal = AnswerChecks.fellShort(
                bare ? "the target shows the host's own disk, since nothing is mounted at the staging path" : WRITABLE);
        try {
            // A restore is retried and never rolled back, and its workload must not write here meanwhile.
            attempt.node().nodeUnpublishVolume(NodeRequests.unpublish(call.site(), call.target(), paths));
        } catch (StatusRuntimeException | CallNotSentException e) {
            refusal.addSuppressed(e);
        }
        throw refusal;
    }

    private Reply.Done undo(
            StepKind kind,
            SendWindow window,
            VolumeOnNode site,
            @Nullable AttachmentName target,
            boolean awaitWorkloads) {
        VolumeId volume = site.volume();
        return runStep(kind, window, site, null, (attempt, paths) -> {
            attempt.redactOnly(site.credentials(), site.mount());
            if (awaitWorkloads) {
                host.workloads().users(volume, target).ifPresent(users -> {
                    throw CallNotSentException.inUse(users);
                });
            } else if (target != null && site.bootId() != null) {
                host.workloads().remember(volume, target);
            }
            attempt.verifyUndoWith(rpc -> (rpc == CsiRpc.NODE_UNSTAGE_VOLUME
                            ? paths.stageMount(paths.mounts())
                            : paths.targetMount(paths.mounts(), requireNonNull(target)))
                    .isEmpty());
            if (target != null) {
                attempt.perform(() -> {
                    paths.restoreForUndo(target);
                    attempt.node().nodeUnpublishVolume(NodeRequests.unpublish(site, target, paths));
                    if (!paths.clearTarget(target)) {
                        throw AnswerChecks.contradicted(paths.target(target) + " is still mounted");
                    }
                });
                host.held()
                        .change(
                                volume,
                                held -> held.without(target)
                                        .withLeftInUse(
                                                awaitWorkloads || site.bootId() == null
                                                        ? List.of()
                                                        : held.leftInUse()));
                host.ledger().undone(volume, target);
                paths.removeTarget(target);
            }
            if (kind != StepKind.UNPUBLISH) {
                attempt.perform(() -> {
                    paths.restoreForUndo(null);
                    attempt.node().nodeUnstageVolume(NodeRequests.unstage(site, paths));
                    if (!paths.clearStage()) {
                        throw AnswerChecks.contradicted(paths.stage() + " is still mounted");
                    }
                });
                host.held().change(volume, held -> HeldVolume.empty(held.plugin(), held.site()));
                host.ledger().undone(volume, null);
                paths.removeStage();
            }
            return new Reply.Done();
        });
    }

    private <R> R runStep(
            StepKind kind,
            SendWindow window,
            VolumeOnNode site,
            @Nullable Holding holding,
            BiFunction<StepAttempt, VolumePaths, R> calls) {
        return caller.runStep(kind, window, site.volume(), attempt -> {
            String boot = host.bootId().get();
            if (site.bootId() != null && !site.bootId().equals(boot)) {
                throw CallNotSentException.rebooted(boot);
            }
            Ledger ledger = host.ledger();
            ledger.requireCurrent(site, window);
            // The clean-ups of a fence are the node's steps, of which the volume keeps no mark.
            if (site.known() != null && site.bootId() != null) {
                attempt.beforeSending(
                        holding == null
                                ? () -> ledger.willUndo(site.volume(), window.mark())
                                : () -> ledger.willHold(site.volume(), window.mark(), holding));
            }
            try {
                return host.watch()
                        .during(
                                site.volume(),
                                () -> calls.apply(attempt, host.folder().of(site)));
            } finally {
                ledger.flush(site.volume());
            }
        });
    }

    static VolumeStats.@Nullable Usage usage(NodeGetVolumeStatsResponse answer, VolumeUsage.Unit unit) {
        return answer.getUsageList().stream()
                .filter(each -> each.getUnit() == unit)
                .findFirst()
                .map(each -> new VolumeStats.Usage(each.getTotal(), each.getUsed(), each.getAvailable()))
                .orElse(null);
    }
}
