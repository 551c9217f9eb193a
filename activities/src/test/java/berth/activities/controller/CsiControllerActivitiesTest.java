package berth.activities.controller;

import static berth.activities.testing.ScriptedDriver.message;
import static org.assertj.core.api.Assertions.assertThat;

import berth.activities.testing.ActivityFixture;
import berth.csi.v1.ControllerExpandVolumeRequest;
import berth.csi.v1.ControllerModifyVolumeRequest;
import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.DeleteSnapshotRequest;
import berth.csi.v1.DeleteVolumeRequest;
import berth.csi.v1.ValidateVolumeCapabilitiesRequest;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.Code;
import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.id.CsiNodeId;
import berth.model.id.ExternalSnapshotId;
import berth.model.secret.MountFlag;
import berth.model.spec.MountOptions;
import berth.model.spec.Source;
import berth.model.spec.VolumeSpec;
import berth.workflows.activity.ControllerActivities;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import io.grpc.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CsiControllerActivitiesTest extends ActivityFixture {
    private static final CsiNodeId I_1 = new CsiNodeId("i-1");
    private static final MountOptions XFS = new MountOptions("xfs", List.of(new MountFlag("noatime", null)), "1000");
    private static final String XFS_WRITER =
            "mount { fs_type: 'xfs' mount_flags: 'noatime' } access_mode { mode: SINGLE_NODE_WRITER }";
    private static final Segments ZONE_A = new Segments(Map.of("zone", "a"));

    private ControllerActivities controller;

    @BeforeEach
    void start() {
        controller =
                stub(ControllerActivities.class, new CsiControllerActivities(connect(StepKind.Side.CONTROLLER, false)));
    }

    @Test
    void createSendsTheWholeSpecAndReturnsWhatTheDriverMade() {
        driver.answer(CreateVolumeRequest.class, """
                volume { volume_id: 'vol-1' capacity_bytes: 15 content_source { snapshot { snapshot_id: 'snap-1' } } volume_context { key: 'pool' value: 'p' }
                  accessible_topology { segments { key: 'zone' value: 'a' } } }""");
        Source snapshot = new Source(null, null, new ExternalSnapshotId("snap-1"), null);
        VolumeSpec spec = spec(new Capacity(10, 20), snapshot, new TopologyRequest(List.of(ZONE_A), List.of(ZONE_A)));

        assertThat(controller.create(new Call.Create(window(), DB, "berth-db", spec)))
                .isEqualTo(new Reply.Created(VOL_1, 15, Map.of("pool", "p"), List.of(ZONE_A), null, false));
        assertThat(driver.requests()).containsExactly(message(CreateVolumeRequest.class, """
                name: 'berth-db' capacity_range { required_bytes: 10 limit_bytes: 20 } volume_capabilities { %s } %s
                parameters { key: 'type' value: 'ssd' } modifiable_parameters { key: 'iops' value: '9' }
                volume_content_source { snapshot { snapshot_id: 'snap-1' } }
                accessibility_requirements { requisite { segments { key: 'zone' value: 'a' } }
                  preferred { segments { key: 'zone' value: 'a' } } }""", XFS_WRITER, SECRETS));
    }

    @Test
    void createLeavesOutTheOptionalMessagesThatWouldBeEmpty() {
        driver.answer(CreateVolumeRequest.class, "volume { volume_id: 'vol-1' }");
        controller.create(new Call.Create(window(), DB, "berth-db", plainSpec()));

        CreateVolumeRequest sent = (CreateVolumeRequest) driver.requests().get(0);
        assertThat(List.of(sent.hasCapacityRange(), sent.hasVolumeContentSource(), sent.hasAccessibilityRequirements()))
                .containsOnly(false);
    }

    @Test
    void aCreatedVolumeWithoutAnIdIsARefusalThatNamesWhatMayBeLeft() {
        StepFailure report = reportOf(() -> controller.create(new Call.Create(window(), DB, "berth-db", plainSpec())));

        assertThat(report.error().code()).isEqualTo(Code.FAILED_PRECONDITION);
        assertThat(report.error().message()).contains("no volume ID", "berth-db");
    }

    @Test
    void publishAndUnpublishUseTheDriversIdsAndPassThePublishContextOn() {
        driver.answer(ControllerPublishVolumeRequest.class, "publish_context { key: 'device' value: '/dev/xvdf' }");

        Reply.Published published = controller.publish(new Call.ControllerPublish(
                window(), DB, VOL_1, I_1, Capability.DEFAULT, XFS, true, Map.of("pool", "p"), LOGIN));
        controller.unpublish(new Call.ControllerUnpublish(window(), DB, VOL_1, I_1, XFS, LOGIN));

        assertThat(published.publishContext()).isEqualTo(Map.of("device", "/dev/xvdf"));
        assertThat(driver.requests())
                .containsExactly(
                        message(ControllerPublishVolumeRequest.class, """
                        volume_id: 'vol-1' node_id: 'i-1' readonly: true volume_capability { %s } %s
                        volume_context { key: 'pool' value: 'p' }""", XFS_WRITER, SECRETS),
                        message(
                                ControllerUnpublishVolumeRequest.class,
                                "volume_id: 'vol-1' node_id: 'i-1' " + SECRETS));
    }

    @Test
    void expandAndModifySendTheNewValues() {
        driver.answer(ControllerExpandVolumeRequest.class, "capacity_bytes: 32 node_expansion_required: true");

        Reply.Expanded expanded = controller.expand(
                new Call.Expand(window(), DB, VOL_1, new Capacity(30, 0), Capability.DEFAULT, XFS, LOGIN));
        controller.modify(new Call.Modify(window(), DB, VOL_1, Map.of("iops", "10"), LOGIN));

        assertThat(expanded).isEqualTo(new Reply.Expanded(32, true, null));
        assertThat(driver.requests())
                .containsExactly(
                        message(
                                ControllerExpandVolumeRequest.class,
                                "volume_id: 'vol-1' capacity_range { required_bytes: 30 } volume_capability { %s } %s",
                                XFS_WRITER,
                                SECRETS),
                        message(
                                ControllerModifyVolumeRequest.class,
                                "volume_id: 'vol-1' modifiable_parameters { key: 'iops' value: '10' } " + SECRETS));
    }

    @Test
    void aSnapshotKeepsTheDriversTimeAndReadiness() {
        driver.answer(
                CreateSnapshotRequest.class,
                "snapshot { snapshot_id: 'snap-1' size_bytes: 7 creation_time { seconds: 60 } }");

        assertThat(controller.createSnapshot(
                        new Call.CreateSnapshot(window(), DB, VOL_1, "nightly", Map.of("tier", "cold"), LOGIN)))
                .isEqualTo(new Reply.Snapshotted(
                        new ExternalSnapshotId("snap-1"), 7, Instant.ofEpochSecond(60), false, false));
        assertThat(driver.requests())
                .containsExactly(message(
                        CreateSnapshotRequest.class,
                        "source_volume_id: 'vol-1' name: 'nightly' parameters { key: 'tier' value: 'cold' } "
                                + SECRETS));
    }

    @Test
    void deletingWhatIsAlreadyGoneSucceeds() {
        driver.fail(DeleteVolumeRequest.class, Status.NOT_FOUND);
        driver.fail(DeleteSnapshotRequest.class, Status.NOT_FOUND);

        controller.delete(new Call.Delete(window(), DB, VOL_1, XFS, LOGIN));
        controller.deleteSnapshot(new Call.DeleteSnapshot(window(), DB, new ExternalSnapshotId("snap-1"), LOGIN));

        assertThat(driver.requests())
                .containsExactly(
                        message(DeleteVolumeRequest.class, "volume_id: 'vol-1' " + SECRETS),
                        message(DeleteSnapshotRequest.class, "snapshot_id: 'snap-1' " + SECRETS));
    }

    @Test
    void notFoundDoesNotProveThatAVolumeIsDetached() {
        driver.fail(ControllerUnpublishVolumeRequest.class, Status.NOT_FOUND);

        assertThat(failureOf(() -> controller.unpublish(
                                new Call.ControllerUnpublish(window(), DB, VOL_1, I_1, XFS, LOGIN)))
                        .getType())
                .isEqualTo("NOT_FOUND");
    }

    @Test
    void validationPassesWhenTheModeAndTheTypeAreConfirmed() {
        assertThat(validate("confirmed { volume_capabilities { mount {} access_mode { mode: SINGLE_NODE_WRITER } } }"))
                .isEqualTo(Reply.Verdict.YES);
        assertThat(driver.requests())
                .containsExactly(message(ValidateVolumeCapabilitiesRequest.class, """
                volume_id: 'vol-1' volume_capabilities { %s } %s volume_context { key: 'pool' value: 'p' }
                parameters { key: 'type' value: 'ssd' } modifiable_parameters { key: 'iops' value: '9' }""", XFS_WRITER, SECRETS));
    }

    @Test
    void anOkThatConfirmsSomethingElseOrObjectsIsARefusal() {
        assertThat(validate("confirmed { volume_capabilities { block {} access_mode { mode: SINGLE_NODE_WRITER } } }")
                        .refusal()
                        .detail())
                .endsWith("it did not confirm SINGLE_NODE_WRITER as mount.");
        assertThat(validate("message: 'no xfs for hunter2'").refusal().detail()).endsWith("no xfs for ***");
    }

    @Test
    void aDriverThatDoesNotValidateGivesOnlyAWarning() {
        Reply.Verdict silent = validate("");
        driver.fail(ValidateVolumeCapabilitiesRequest.class, Status.UNIMPLEMENTED);
        Reply.Verdict unimplemented = controller.validate(new Call.Validate(window(), DB, VOL_1, plainSpec()));

        assertThat(List.of(silent, unimplemented)).allSatisfy(verdict -> {
            assertThat(verdict.refusal()).isNull();
            assertThat(verdict.warning()).contains("without validation");
        });
    }

    private Reply.Verdict validate(String answer) {
        driver.answer(ValidateVolumeCapabilitiesRequest.class, answer);
        return controller.validate(new Call.Validate(window(), DB, VOL_1, plainSpec()));
    }

    private static VolumeSpec plainSpec() {
        return spec(Capacity.ANY, null, TopologyRequest.NONE);
    }

    private static VolumeSpec spec(Capacity capacity, Source source, TopologyRequest topology) {
        return new VolumeSpec(
                PLUGIN,
                null,
                null,
                Map.of("pool", "p"),
                Map.of("type", "ssd"),
                Map.of("iops", "9"),
                List.of(),
                XFS,
                capacity,
                source,
                topology,
                LOGIN,
                Map.of("team", "not for the driver"),
                null,
                null,
                null,
                null);
    }

    @Test
    void anAnswerTooLargeToStoreIsRefusedSoThatItsCallIsUndone() {
        String large = "{ key: 'blob' value: '" + "x".repeat(70_000) + "' }";
        driver.answer(CreateVolumeRequest.class, "volume { volume_id: 'vol-1' volume_context " + large + " }");
        driver.answer(ControllerPublishVolumeRequest.class, "publish_context " + large);

        Reply.Created created = controller.create(new Call.Create(window(), DB, "berth-db", plainSpec()));
        StepFailure publish = reportOf(() -> controller.publish(
                new Call.ControllerPublish(window(), DB, VOL_1, I_1, Capability.DEFAULT, XFS, true, Map.of(), LOGIN)));

        assertThat(created)
                .extracting(Reply.Created::externalId, Reply.Created::unusable, Reply.Created::context)
                .containsExactly(VOL_1, true, Map.of());
        assertThat(publish.error().message()).contains("publish context", "16KiB");
        assertThat(publish.touched()).isEqualTo(1);
    }
}
