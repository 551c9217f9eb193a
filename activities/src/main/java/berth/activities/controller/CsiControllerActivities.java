package berth.activities.controller;

import static java.util.Objects.requireNonNull;

import berth.activities.call.AnswerChecks;
import berth.activities.call.AnswerLimits;
import berth.activities.call.CsiCaller;
import berth.activities.call.CsiMessages;
import berth.activities.plugin.DriverErrors;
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
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** The steps that go to a plugin's controller. Requests carry the driver's IDs, never berth's names. */
public final class CsiControllerActivities implements ControllerActivities {
    private final CsiCaller caller;

    public CsiControllerActivities(CsiCaller caller) {
        this.caller = caller;
    }

    @Override
    public Reply.Verdict validate(Call.Validate call) {
        VolumeSpec spec = call.spec();
        return caller.runStep(StepKind.VALIDATE, call.window(), call.volume(), attempt -> {
            ResolvedSecrets resolved = attempt.resolveSecrets(spec.credentials(), spec.mount());
            ValidateVolumeCapabilitiesRequest request = ValidateVolumeCapabilitiesRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .putAllVolumeContext(spec.context())
                    .addAllVolumeCapabilities(CsiMessages.capabilities(spec, resolved, attempt.driver()))
                    .putAllParameters(spec.parameters())
                    .putAllModifiableParameters(spec.mutableParameters())
                    .putAllSecrets(resolved.secrets())
                    .build();
            AtomicReference<Reply.Verdict> verdict = new AtomicReference<>(
                    CapabilityValidation.unvalidated("does not implement ValidateVolumeCapabilities"));
            attempt.perform(() -> verdict.set(CapabilityValidation.judge(
                    call, request, attempt.controller().validateVolumeCapabilities(request), resolved)));
            return requireNonNull(verdict.get());
        });
    }

    @Override
    public Reply.Created create(Call.Create call) {
        return caller.runStep(StepKind.CREATE, call.window(), call.volume(), attempt -> {
            ResolvedSecrets resolved = attempt.resolveSecrets(
                    call.spec().credentials(), call.spec().mount());
            CreateVolumeRequest request = CsiMessages.create(call.name(), call.spec(), resolved, attempt.driver());
            berth.csi.v1.Volume made =
                    attempt.controller().createVolume(request).getVolume();
            String shortfall = AnswerChecks.shortfall(request, made)
                    .or(() -> AnswerChecks.unreachable(call.spec().locality(), made))
                    .map(text -> DriverErrors.shorten(resolved.redact(text)))
                    .orElse(null);
            Optional<String> excess = AnswerLimits.excess(
                    "its description, with the context,", made.getSerializedSize(), AnswerLimits.VOLUME_BYTES);
            if (excess.isPresent()) {
                return Reply.Created.unusable(new ExternalVolumeId(made.getVolumeId()), excess.get() + ".");
            }
            return new Reply.Created(
                    new ExternalVolumeId(made.getVolumeId()),
                    Math.max(0, made.getCapacityBytes()),
                    made.getVolumeContextMap(),
                    made.getAccessibleTopologyList().stream()
                            .map(place -> new Segments(place.getSegmentsMap()))
                            .toList(),
                    shortfall,
                    false);
        });
    }

    @Override
    public Reply.Done delete(Call.Delete call) {
        return caller.runStep(StepKind.DELETE, call.window(), call.volume(), attempt -> {
            DeleteVolumeRequest request = DeleteVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .putAllSecrets(attempt.resolveSecrets(call.credentials(), call.mount())
                            .secrets())
                    .build();
            attempt.perform(() -> attempt.controller().deleteVolume(request));
            return new Reply.Done();
        });
    }

    @Override
    public Reply.Expanded expand(Call.Expand call) {
        return caller.runStep(StepKind.EXPAND, call.window(), call.volume(), attempt -> {
            ResolvedSecrets resolved = attempt.resolveSecrets(call.credentials(), call.mount());
            ControllerExpandVolumeRequest request = ControllerExpandVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .setCapacityRange(CsiMessages.range(call.capacity()))
                    .setVolumeCapability(
                            CsiMessages.capability(call.capability(), call.mount(), resolved, attempt.driver()))
                    .putAllSecrets(resolved.secrets())
                    .build();
            ControllerExpandVolumeResponse answer = attempt.controller().controllerExpandVolume(request);
            return new Reply.Expanded(
                    answer.getCapacityBytes(),
                    answer.getNodeExpansionRequired(),
                    AnswerChecks.requireGrown(call.capacity(), answer.getCapacityBytes(), call.window()));
        });
    }

    @Override
    public Reply.Done modify(Call.Modify call) {
        return caller.runStep(StepKind.MODIFY, call.window(), call.volume(), attempt -> {
            ControllerModifyVolumeRequest request = ControllerModifyVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .putAllModifiableParameters(call.mutableParameters())
                    .putAllSecrets(attempt.resolveSecrets(call.credentials(), MountOptions.NONE)
                            .secrets())
                    .build();
            attempt.controller().controllerModifyVolume(request);
            return new Reply.Done();
        });
    }

    @Override
    public Reply.Snapshotted createSnapshot(Call.CreateSnapshot call) {
        return caller.runStep(StepKind.CREATE_SNAPSHOT, call.window(), call.volume(), attempt -> {
            CreateSnapshotRequest request = CreateSnapshotRequest.newBuilder()
                    .setSourceVolumeId(call.externalId().value())
                    .setName(call.name())
                    .putAllParameters(call.parameters())
                    .putAllSecrets(attempt.resolveSecrets(call.credentials(), MountOptions.NONE)
                            .secrets())
                    .build();
            Snapshot made = attempt.controller().createSnapshot(request).getSnapshot();
            AnswerChecks.requireSnapshotOf(request, made);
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
        return caller.runStep(StepKind.DELETE_SNAPSHOT, call.window(), call.volume(), attempt -> {
            DeleteSnapshotRequest request = DeleteSnapshotRequest.newBuilder()
                    .setSnapshotId(call.snapshotId().value())
                    .putAllSecrets(attempt.resolveSecrets(call.credentials(), MountOptions.NONE)
                            .secrets())
                    .build();
            attempt.perform(() -> attempt.controller().deleteSnapshot(request));
            return new Reply.Done();
        });
    }

    @Override
    public Reply.Published publish(Call.ControllerPublish call) {
        return caller.runStep(StepKind.CONTROLLER_PUBLISH, call.window(), call.volume(), attempt -> {
            ResolvedSecrets resolved = attempt.resolveSecrets(call.credentials(), call.mount());
            ControllerPublishVolumeRequest request = ControllerPublishVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .setNodeId(call.csiNodeId().value())
                    .setVolumeCapability(
                            CsiMessages.capability(call.capability(), call.mount(), resolved, attempt.driver()))
                    .setReadonly(call.readOnly())
                    .putAllVolumeContext(call.volumeContext())
                    .putAllSecrets(resolved.secrets())
                    .build();
            return new Reply.Published(AnswerLimits.require(
                            "its publish context",
                            attempt.controller().controllerPublishVolume(request),
                            AnswerLimits.PUBLISH_CONTEXT_BYTES)
                    .getPublishContextMap());
        });
    }

    @Override
    public Reply.Done unpublish(Call.ControllerUnpublish call) {
        return caller.runStep(StepKind.CONTROLLER_UNPUBLISH, call.window(), call.volume(), attempt -> {
            ControllerUnpublishVolumeRequest request = ControllerUnpublishVolumeRequest.newBuilder()
                    .setVolumeId(call.externalId().value())
                    .setNodeId(call.csiNodeId().value())
                    .putAllSecrets(attempt.resolveSecrets(call.credentials(), call.mount())
                            .secrets())
                    .build();
            attempt.controller().controllerUnpublishVolume(request);
            return new Reply.Done();
        });
    }
}
