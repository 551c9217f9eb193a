package berth.activities.controller;

import static java.util.Objects.requireNonNull;

import berth.activities.call.CsiCaller;
import berth.activities.call.CsiMessages;
import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.ControllerExpandVolumeRequest;
import berth.csi.v1.ControllerExpandVolumeResponse;
import berth.csi.v1.ControllerModifyVolumeRequest;
import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.DeleteSnapshotRequest;
import berth.csi.v1.DeleteVolumeRequest;
import berth.csi.v1.Snapshot;
import berth.csi.v1.ValidateVolumeCapabilitiesRequest;
import berth.model.csi.Segments;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.spec.MountOptions;
import berth.model.spec.VolumeSpec;
import berth.workflows.activity.ControllerActivities;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepKind;
import com.google.protobuf.Timestamp;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;

/** The steps that go to a plugin's controller. Drivers hear only their own IDs. */
public final class CsiControllerActivities implements ControllerActivities {
    private final CsiCaller caller;

    public CsiControllerActivities(CsiCaller caller) {
        this.caller = caller;
    }

    @Override
    public Reply.Verdict validate(Call.Validate call) {
        VolumeSpec spec = call.spec();
        return caller.step(StepKind.VALIDATE, call.window(), call.volume(), attempt -> {
            ResolvedSecrets revealed = attempt.reveal(spec.credentials(), spec.mount());
            ValidateVolumeCapabilitiesRequest request = ValidateVolumeCapabilitiesRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .putAllVolumeContext(spec.context())
                    .addAllVolumeCapabilities(CsiMessages.capabilities(spec, revealed, attempt.driver()))
                    .putAllParameters(spec.parameters())
                    .putAllModifiableParameters(spec.mutableParameters())
                    .putAllSecrets(revealed.secrets())
                    .build();
            AtomicReference<Reply.Verdict> verdict = new AtomicReference<>(
                    CapabilityValidation.unvalidated("does not implement ValidateVolumeCapabilities"));
            attempt.perform(() -> verdict.set(CapabilityValidation.judge(
                    call, request, attempt.controller().validateVolumeCapabilities(request), revealed)));
            return requireNonNull(verdict.get());
        });
    }

    @Override
    public Reply.Created create(Call.Create call) {
        return caller.step(StepKind.CREATE, call.window(), call.volume(), attempt -> {
            CreateVolumeRequest request = CsiMessages.create(
                    call.name(),
                    call.spec(),
                    attempt.reveal(call.spec().credentials(), call.spec().mount()),
                    attempt.driver());
            berth.csi.v1.Volume made =
                    attempt.controller().createVolume(request).getVolume();
            return new Reply.Created(
                    new ExternalVolumeId(made.getVolumeId()),
                    Math.max(0, made.getCapacityBytes()),
                    made.getVolumeContextMap(),
                    made.getAccessibleTopologyList().stream()
                            .map(place -> new Segments(place.getSegmentsMap()))
                            .toList());
        });
    }

    @Override
    public Reply.Done delete(Call.Delete call) {
        return caller.step(StepKind.DELETE, call.window(), call.volume(), attempt -> {
            DeleteVolumeRequest request = DeleteVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .putAllSecrets(
                            attempt.reveal(call.credentials(), call.mount()).secrets())
                    .build();
            attempt.perform(() -> attempt.controller().deleteVolume(request));
            return new Reply.Done();
        });
    }

    @Override
    public Reply.Expanded expand(Call.Expand call) {
        return caller.step(StepKind.EXPAND, call.window(), call.volume(), attempt -> {
            ResolvedSecrets revealed = attempt.reveal(call.credentials(), call.mount());
            ControllerExpandVolumeRequest request = ControllerExpandVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .setCapacityRange(CsiMessages.range(call.capacity()))
                    .setVolumeCapability(
                            CsiMessages.capability(call.capability(), call.mount(), revealed, attempt.driver()))
                    .putAllSecrets(revealed.secrets())
                    .build();
            ControllerExpandVolumeResponse answer = attempt.controller().controllerExpandVolume(request);
            return new Reply.Expanded(answer.getCapacityBytes(), answer.getNodeExpansionRequired());
        });
    }

    @Override
    public Reply.Done modify(Call.Modify call) {
        return caller.step(StepKind.MODIFY, call.window(), call.volume(), attempt -> {
            ControllerModifyVolumeRequest request = ControllerModifyVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .putAllModifiableParameters(call.mutableParameters())
                    .putAllSecrets(attempt.reveal(call.credentials(), MountOptions.NONE)
                            .secrets())
                    .build();
            attempt.controller().controllerModifyVolume(request);
            return new Reply.Done();
        });
    }

    @Override
    public Reply.Snapshotted createSnapshot(Call.CreateSnapshot call) {
        return caller.step(StepKind.CREATE_SNAPSHOT, call.window(), call.volume(), attempt -> {
            CreateSnapshotRequest request = CreateSnapshotRequest.newBuilder()
                    .setSourceVolumeId(call.externalId().value())
                    .setName(call.name())
                    .putAllParameters(call.parameters())
                    .putAllSecrets(attempt.reveal(call.credentials(), MountOptions.NONE)
                            .secrets())
                    .build();
            Snapshot made = attempt.controller().createSnapshot(request).getSnapshot();
            Timestamp cut = made.getCreationTime();
            return new Reply.Snapshotted(
                    new ExternalSnapshotId(made.getSnapshotId()),
                    Math.max(0, made.getSizeBytes()),
                    made.hasCreationTime() ? Instant.ofEpochSecond(cut.getSeconds(), cut.getNanos()) : Instant.now(),
                    made.getReadyToUse(),
                    !made.getGroupSnapshotId().isEmpty());
        });
    }

    @Override
    public Reply.Done deleteSnapshot(Call.DeleteSnapshot call) {
        return caller.step(StepKind.DELETE_SNAPSHOT, call.window(), call.volume(), attempt -> {
            DeleteSnapshotRequest request = DeleteSnapshotRequest.newBuilder()
                    .setSnapshotId(call.snapshotId().value())
                    .putAllSecrets(attempt.reveal(call.credentials(), MountOptions.NONE)
                            .secrets())
                    .build();
            attempt.perform(() -> attempt.controller().deleteSnapshot(request));
            return new Reply.Done();
        });
    }

    @Override
    public Reply.Published publish(Call.ControllerPublish call) {
        return caller.step(StepKind.CONTROLLER_PUBLISH, call.window(), call.volume(), attempt -> {
            ResolvedSecrets revealed = attempt.reveal(call.credentials(), call.mount());
            ControllerPublishVolumeRequest request = ControllerPublishVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .setNodeId(call.csiNodeId().value())
                    .setVolumeCapability(
                            CsiMessages.capability(call.capability(), call.mount(), revealed, attempt.driver()))
                    .setReadonly(call.readOnly())
                    .putAllVolumeContext(call.volumeContext())
                    .putAllSecrets(revealed.secrets())
                    .build();
            return new Reply.Published(
                    attempt.controller().controllerPublishVolume(request).getPublishContextMap());
        });
    }

    @Override
    public Reply.Done unpublish(Call.ControllerUnpublish call) {
        return caller.step(StepKind.CONTROLLER_UNPUBLISH, call.window(), call.volume(), attempt -> {
            ControllerUnpublishVolumeRequest request = ControllerUnpublishVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .setNodeId(call.csiNodeId().value())
                    .putAllSecrets(
                            attempt.reveal(call.credentials(), call.mount()).secrets())
                    .build();
            attempt.controller().controllerUnpublishVolume(request);
            return new Reply.Done();
        });
    }
}
