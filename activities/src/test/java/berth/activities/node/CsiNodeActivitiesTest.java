package berth.activities.node;

import static berth.activities.testing.ScriptedDriver.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.activities.secret.SecretResolver;
import berth.activities.testing.ActivityFixture;
import berth.csi.v1.NodeExpandVolumeRequest;
import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeUnpublishVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeRequest;
import berth.io.SecretKeys;
import berth.model.csi.CallError;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.Code;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.report.VolumeStats;
import berth.model.spec.MountOptions;
import berth.workflows.activity.NodeActivities;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.Call;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.VolumeOnNode;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The driver publishes symbolic links, which need no right to mount. */
class CsiNodeActivitiesTest extends ActivityFixture {
    private static final NodeId N1 = new NodeId("n1");
    private static final AttachmentName PG = new AttachmentName("pg");
    private static final String WRITER = "volume_capability { mount {} access_mode { mode: SINGLE_NODE_WRITER } }";

    private volatile String bootId = "boot-1";
    private DataFolder data;
    private MountWatch mountWatch;
    private NodeActivities node;
    private Path stage;
    private Path target;

    @BeforeEach
    void start() {
        data = DataFolder.open(folder.resolve("data"), CLUSTER, N1);
        stage = data.path().resolve("volumes/db/stage");
        target = data.path().resolve("volumes/db/at/pg");
        NodeHost host = NodeHost.of(
                data,
                () -> bootId,
                Map.of(),
                new SecretResolver(SecretKeys.none(), null),
                Duration.ofHours(1),
                new UsageMeter(new NodeId("n1"), Map.of(), Duration.ofHours(1)));
        mountWatch = host.watch();
        publishLinks();
        node = stub(NodeActivities.class, new CsiNodeActivities(connect(StepKind.Side.NODE, false), host));
    }

    @AfterEach
    void unlock() {
        data.close();
    }

    @Test
    void aVolumeIsStagedAndThenPublishedAtPathsInTheDataFolder() {
        assertThat(node.stageAndPublish(publish(site(true))).path()).isEqualTo(target.toString());

        String common = """
                volume_id: 'vol-1' staging_target_path: '%s' %s %s
                volume_context { key: 'pool' value: 'p' } publish_context { key: 'device' value: 'xvdf' }
                """.formatted(stage, WRITER, SECRETS);
        assertThat(driver.requests())
                .containsExactly(
                        message(NodeStageVolumeRequest.class, "%s", common),
                        message(NodePublishVolumeRequest.class, "%s target_path: '%s' readonly: true", common, target));
        assertThat(stage).isDirectory();
    }

    @Test
    void aDriverThatDoesNotStageGetsNoStagingPath() {
        node.publish(publish(site(false)));

        assertThat(driver.rpcs()).containsExactly("NodePublishVolume");
        assertThat(((NodePublishVolumeRequest) driver.requests().get(0)).getStagingTargetPath())
                .isEmpty();
        assertThat(stage).doesNotExist();
    }

    @Test
    void theUndoRunsInReverseAndLeavesNothingInTheDataFolder() {
        node.stageAndPublish(publish(site(true)));
        node.unpublishAndUnstage(unpublish());

        assertThat(driver.requests().subList(2, 4))
                .containsExactly(
                        message(NodeUnpublishVolumeRequest.class, "volume_id: 'vol-1' target_path: '%s'", target),
                        message(NodeUnstageVolumeRequest.class, "volume_id: 'vol-1' staging_target_path: '%s'", stage));
        assertThat(data.path().resolve("volumes")).isEmptyDirectory();
    }

    @Test
    void unpublishAloneKeepsTheStagingPathForOtherAttachments() {
        node.stageAndPublish(publish(site(true)));
        node.unpublish(unpublish());
        assertThat(stage).isDirectory();

        node.unstage(new Call.NodeUnstage(window(), site(true), true));
        assertThat(driver.rpcs())
                .containsExactly("NodeStageVolume", "NodePublishVolume", "NodeUnpublishVolume", "NodeUnstageVolume");
    }

    @Test
    void aRetryDoesNotResendTheCallThatAnEarlierAttemptConfirmed() {
        driver.fail(NodePublishVolumeRequest.class, Status.UNAVAILABLE);
        StepFailure first = reportOf(() -> node.stageAndPublish(publish(site(true))));
        assertThat(first.error().rpc()).isEqualTo("NodePublishVolume");
        assertThat(List.of(first.finished(), first.touched())).containsExactly(1, 2);

        publishLinks();
        retry();
        node.stageAndPublish(publish(site(true)));

        assertThat(driver.rpcs()).containsExactly("NodeStageVolume", "NodePublishVolume", "NodePublishVolume");
    }

    @Test
    void aRefusalDoesNotHideThatAnEarlierAttemptMayHaveActed() {
        driver.fail(NodeStageVolumeRequest.class, Status.INTERNAL);
        assertThat(reportOf(() -> node.stageAndPublish(publish(site(true)))).touched())
                .isEqualTo(1);

        driver.fail(NodeStageVolumeRequest.class, Status.INVALID_ARGUMENT);
        retry();
        assertThat(reportOf(() -> node.stageAndPublish(publish(site(true)))).touched())
                .isEqualTo(1);
    }

    @Test
    void afterALostAttemptEveryCallMayHaveActed() {
        driver.fail(NodeStageVolumeRequest.class, Status.INVALID_ARGUMENT);
        assertThat(reportOf(() -> node.stageAndPublish(publish(site(true)))).touched())
                .isZero();

        retryAfterALostAttempt();
        assertThat(reportOf(() -> node.stageAndPublish(publish(site(true)))).touched())
                .isEqualTo(2);
    }

    @Test
    void anOkWithNothingAtTheTargetIsAFailure() {
        driver.answer(NodePublishVolumeRequest.class, "");

        CallError error = reportOf(() -> node.publish(publish(site(false)))).error();

        assertThat(error.code()).isEqualTo(Code.INTERNAL);
        assertThat(error.message()).contains("answered OK, but nothing is mounted at " + target);
    }

    @Test
    void notFoundEndsAnUndoWhenNothingIsMounted() {
        node.stageAndPublish(publish(site(true)));
        driver.fail(NodeUnpublishVolumeRequest.class, Status.NOT_FOUND);
        driver.fail(NodeUnstageVolumeRequest.class, Status.NOT_FOUND);

        node.unpublishAndUnstage(unpublish());

        assertThat(data.path().resolve("volumes")).isEmptyDirectory();
    }

    @Test
    void aFailedUnpublishIsNotFollowedByUnstageAndItsErrorShowsNoSecret() {
        driver.fail(NodeUnpublishVolumeRequest.class, Status.INTERNAL.withDescription("umount with " + SECRET));

        StepFailure report = reportOf(() -> node.unpublishAndUnstage(unpublish()));

        assertThat(report.error().message()).isEqualTo("umount with ***");
        assertThat(report.nothingMounted()).isTrue();
        assertThat(driver.rpcs()).containsExactly("NodeUnpublishVolume");
    }

    @Test
    void anUndoNeedsNoSecrets() throws IOException {
        Files.move(folder.resolve("secrets"), folder.resolve("moved"));

        node.unpublishAndUnstage(unpublish());

        assertThat(driver.rpcs()).containsExactly("NodeUnpublishVolume", "NodeUnstageVolume");
    }

    @Test
    void aStepPlannedBeforeARebootIsRefusedWithTheNewBootId() {
        bootId = "boot-2";

        StepFailure report = reportOf(() -> node.publish(publish(site(true))));

        assertThat(report.cause()).isEqualTo(StepFailure.Cause.REBOOTED);
        assertThat(report.bootId()).isEqualTo("boot-2");
        assertThat(driver.requests()).isEmpty();
    }

    @Test
    void aStepForAnyBootIsSentAfterAReboot() {
        bootId = "boot-2";

        node.unstage(new Call.NodeUnstage(window(), site(true).inAnyBoot(true), true));

        assertThat(driver.rpcs()).containsExactly("NodeUnstageVolume");
    }

    @Test
    void aStepPlannedForAnotherDataFolderIsRefused() {
        VolumeOnNode elsewhere =
                new VolumeOnNode(DB, VOL_1, folder + "/old", "boot-1", true, MountOptions.NONE, LOGIN, null);

        StepFailure report = reportOf(() -> node.unstage(new Call.NodeUnstage(window(), elsewhere, true)));

        assertThat(report.cause()).isEqualTo(StepFailure.Cause.NOT_SENT);
        assertThat(report.error().message()).contains("Start it with the old --data-dir");
        assertThat(driver.requests()).isEmpty();
    }

    @Test
    void aTargetThatVanishesIsReportedUntilTheReportGetsThrough() throws IOException {
        node.publish(publish(site(false)));
        assertThat(lostMounts()).isEmpty();

        Files.delete(target);
        assertThatThrownBy(() -> mountWatch.check((volume, name, finding) -> {
                    throw new IllegalStateException("Temporal is away");
                }))
                .hasMessage("Temporal is away");

        assertThat(lostMounts()).containsExactly("db/pg");
        assertThat(lostMounts()).isEmpty();
    }

    @Test
    void aTargetIsNotCheckedWhileItsUnpublishRuns() {
        node.publish(publish(site(false)));
        List<String> lost = new CopyOnWriteArrayList<>();
        driver.on(NodeUnpublishVolumeRequest.class, request -> {
            Files.delete(target);
            lost.addAll(lostMounts());
            return "";
        });

        node.unpublish(unpublish());

        assertThat(lost).isEmpty();
        assertThat(lostMounts()).isEmpty();
    }

    @Test
    void aPublishThatIsSentAgainNamesTheSameMountUnlessThatWasLost() throws IOException {
        Instant first = node.publish(publish(site(false))).mountedAt();
        driver.answer(NodePublishVolumeRequest.class, "");
        assertThat(node.publish(publish(site(false))).mountedAt()).isEqualTo(first);

        Files.delete(target);
        assertThat(lostMounts()).containsExactly("db/pg");
        publishLinks();
        assertThat(node.publish(publish(site(false))).mountedAt()).isAfter(first);
    }

    @Test
    void anUndoThatIsSentAgainFindsItsFolders() {
        node.stageAndPublish(publish(site(true)));
        node.unpublishAndUnstage(unpublish());
        List<Boolean> found = new CopyOnWriteArrayList<>();
        driver.on(NodeUnpublishVolumeRequest.class, request -> {
            found.add(Files.isDirectory(target.getParent()));
            return "";
        });
        driver.on(NodeUnstageVolumeRequest.class, request -> {
            found.add(Files.isDirectory(stage));
            return "";
        });

        node.unpublishAndUnstage(unpublish());

        assertThat(found).containsExactly(true, true);
        assertThat(data.path().resolve("volumes")).isEmptyDirectory();
    }

    @Test
    void aLinkInPlaceOfAVolumesFolderIsRefusedByName() throws IOException {
        Path link = Files.createSymbolicLink(stage.getParent(), Files.createDirectory(folder.resolve("elsewhere")));

        StepFailure report = reportOf(() -> node.stageAndPublish(publish(site(true))));

        assertThat(report.error().message()).contains(link + " is a symbolic link");
        assertThat(driver.requests()).isEmpty();
    }

    @Test
    void noUndoIsSentWhileAProcessWorksInTheVolume() throws IOException, InterruptedException {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        node.stageAndPublish(publish(site(true)));
        Process workload =
                new ProcessBuilder("sleep", "600").directory(disk.toFile()).start();
        try {
            StepFailure report = reportOf(() -> node.unpublishAndUnstage(unpublish()));

            assertThat(report.workload()).isTrue();
            assertThat(report.nothingMounted()).isFalse();
            assertThat(report.error().message()).contains("process " + workload.pid() + " (sleep)");
            assertThat(driver.rpcs()).containsExactly("NodeStageVolume", "NodePublishVolume");
        } finally {
            workload.destroyForcibly().waitFor();
        }
        node.unpublishAndUnstage(unpublish());
        assertThat(driver.rpcs()).endsWith("NodeUnstageVolume");
    }

    @Test
    void aFileSystemThatGrewTooLittleIsARefusal() {
        driver.answer(NodeExpandVolumeRequest.class, "capacity_bytes: 20");

        StepFailure report = reportOf(() -> node.expand(
                new Call.NodeExpand(window(), site(true), PG, new Capacity(30, 0), Capability.DEFAULT, null)));

        assertThat(report.action(StepKind.NODE_EXPAND)).isEqualTo(RetryTable.Action.FAIL);
        assertThat(report.error().message()).contains("30 bytes", "20 bytes");
    }

    @Test
    void expandNamesBothPaths() {
        driver.answer(NodeExpandVolumeRequest.class, "capacity_bytes: 32");

        assertThat(node.expand(new Call.NodeExpand(
                                window(), site(true), PG, new Capacity(30, 0), Capability.DEFAULT, null))
                        .capacityBytes())
                .isEqualTo(32);
        assertThat(driver.requests())
                .containsExactly(message(
                        NodeExpandVolumeRequest.class,
                        "volume_id: 'vol-1' volume_path: '%s' staging_target_path: '%s' capacity_range { required_bytes: 30 } %s %s",
                        target,
                        stage,
                        WRITER,
                        SECRETS));
    }

    @Test
    void statsAreReadByUnitAndTheConditionShowsNoSecret() {
        driver.answer(NodeGetVolumeStatsRequest.class, """
                usage { unit: INODES total: 9 used: 4 available: 5 }
                volume_condition { abnormal: true message: 'hunter2 has expired' }""");

        assertThat(node.stats(new NodeTarget(N1, site(true), PG), Duration.ofSeconds(30)))
                .isEqualTo(new VolumeStats(
                        N1,
                        null,
                        new VolumeStats.Usage(9, 4, 5),
                        new VolumeStats.Condition(true, "*** has expired"),
                        null));
    }

    private void publishLinks() {
        driver.on(NodePublishVolumeRequest.class, request -> {
            Files.createSymbolicLink(Path.of(request.getTargetPath()), folder.resolve("disk"));
            return "";
        });
    }

    private List<String> lostMounts() {
        List<String> lost = new ArrayList<>();
        mountWatch.check((volume, name, finding) -> finding.lostTarget() && lost.add(volume + "/" + name));
        return lost;
    }

    private VolumeOnNode site(boolean staged) {
        return new VolumeOnNode(DB, VOL_1, data.path().toString(), "boot-1", staged, MountOptions.NONE, LOGIN, null);
    }

    private Call.NodeUnpublish unpublish() {
        return new Call.NodeUnpublish(window(), site(true), PG, true);
    }

    private static Call.NodePublish publish(VolumeOnNode site) {
        return new Call.NodePublish(
                window(),
                site,
                PG,
                Capability.DEFAULT,
                true,
                Map.of("pool", "p"),
                Map.of("device", "xvdf"),
                null,
                null);
    }
}
