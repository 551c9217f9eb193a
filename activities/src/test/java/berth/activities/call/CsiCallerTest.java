package berth.activities.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.activities.controller.CsiControllerActivities;
import berth.activities.testing.ActivityFixture;
import berth.csi.v1.ControllerModifyVolumeRequest;
import berth.model.csi.Code;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.workflows.activity.ControllerActivities;
import berth.workflows.protocol.StepReports;
import berth.workflows.step.Call;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import io.grpc.Status;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds for every step, shown on ControllerModifyVolume. */
class CsiCallerTest extends ActivityFixture {
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);

    @AfterEach
    void release() {
        released.countDown();
    }

    @ParameterizedTest
    @CsvSource({"INTERNAL, 1", "DEADLINE_EXCEEDED, 1", "INVALID_ARGUMENT, 0", "PERMISSION_DENIED, 0"})
    void aDriversErrorKeepsItsCodeAndSaysWhetherTheCallMayHaveActed(Status.Code code, int touched) {
        driver.fail(ControllerModifyVolumeRequest.class, code.toStatus().withDescription("no\nluck"));
        ControllerActivities controller = controller();

        ApplicationFailure failure = failureOf(() -> controller.modify(modify(DB, window())));

        assertThat(failure.getType()).isEqualTo(code.name());
        assertThat(failure.getOriginalMessage()).isEqualTo("ControllerModifyVolume of volume db: no luck");
        assertThat(failure.isNonRetryable()).as("left to the retry policy").isFalse();
        assertThat(StepReports.in(failure).orElseThrow().touched()).isEqualTo(touched);
    }

    @Test
    void aSecretIsRedactedBeforeALongErrorIsCut() {
        String padding = "x".repeat(996);
        driver.fail(
                ControllerModifyVolumeRequest.class,
                Status.INTERNAL.withDescription(padding + SECRET + " was refused"));
        ControllerActivities controller = controller();

        assertThat(reportOf(() -> controller.modify(modify(DB, window())))
                        .error()
                        .message())
                .isEqualTo(padding + "*** ...");
    }

    @Test
    void aCallWhoseSecretsCannotBeReadIsNotSent() {
        ControllerActivities controller = controller();

        StepFailure report = reportOf(() ->
                controller.modify(new Call.Modify(window(), DB, VOL_1, Map.of(), new Credentials("typo", Map.of()))));

        assertNotSent(report, StepFailure.Cause.NOT_SENT, "secretsRef typo");
        assertThat(report.error().code()).isEqualTo(Code.UNAUTHENTICATED);
    }

    @Test
    void noCallStartsAfterItsWindow() {
        ControllerActivities controller = controller();

        assertNotSent(
                reportOf(() -> controller.modify(modify(DB, closingIn(-1)))), StepFailure.Cause.LATE, "had passed");
    }

    @Test
    void anErrorEndsTheRoundIfItsRetryWouldComeAfterTheWindow() {
        driver.fail(ControllerModifyVolumeRequest.class, Status.INTERNAL);
        ControllerActivities controller = controller();

        assertThat(failureOf(() -> controller.modify(modify(DB, closingIn(1400))))
                        .isNonRetryable())
                .isTrue();
    }

    @Test
    void aWorkerWhoseClockIsBehindSendsNothing() {
        ControllerActivities controller = controller();
        temporalAhead = Duration.ofMinutes(1);

        assertNotSent(
                reportOf(() -> controller.modify(modify(DB, window()))),
                StepFailure.Cause.NOT_SENT,
                "Synchronise the clocks");
    }

    @Test
    void aWorkerWhoseClockIsPastTheWindowSaysSo() {
        ControllerActivities controller = controller();
        temporalAhead = Duration.ofMinutes(-1);

        assertNotSent(
                reportOf(() -> controller.modify(modify(DB, closingIn(-50_000)))),
                StepFailure.Cause.NOT_SENT,
                "its clock is ahead");
    }

    @Test
    void aCallEndsAtItsDeadline() {
        holdTheFirstCall();
        ControllerActivities controller = controller();
        SendWindow brief = SendWindow.opening(Instant.now(), Duration.ofMillis(100));

        assertThat(failureOf(() -> controller.modify(modify(DB, brief))).getType())
                .isEqualTo("DEADLINE_EXCEEDED");
    }

    @Test
    void cancellingTheActivityCancelsItsCall() {
        holdTheFirstCall();
        ControllerActivities controller = controller();
        cancel();

        StepFailure report = reportOf(() -> controller.modify(modify(DB, window())));

        assertThat(report.cause()).isEqualTo(StepFailure.Cause.CANCELLED);
        assertThat(report.touched()).isEqualTo(1);
    }

    @Test
    void aPluginThatHasStoppedIsWaitedForAndNotBlamed() throws InterruptedException {
        ControllerActivities controller = controller();
        driver.close();

        await().pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertNotSent(
                        reportOf(() -> controller.modify(modify(DB, window()))),
                        StepFailure.Cause.PLUGIN_AWAY,
                        "there is no socket"));
    }

    @Test
    void aVolumeHasOneCallInFlightWhileOtherVolumesGoOn() throws InterruptedException {
        ControllerActivities second = besideAHeldCall(false);

        assertThat(reportOf(() -> second.modify(modify(DB, closingIn(200)))).cause())
                .isEqualTo(StepFailure.Cause.LATE);
        second.modify(modify(new VolumeId("other"), window()));
        assertThat(driver.requests()).hasSize(2);
    }

    @Test
    void aSerialControllerHasOneCallInFlightWhateverTheVolume() throws InterruptedException {
        ControllerActivities second = besideAHeldCall(true);

        assertThat(reportOf(() -> second.modify(modify(new VolumeId("other"), closingIn(200))))
                        .cause())
                .isEqualTo(StepFailure.Cause.LATE);
        assertThat(driver.requests()).hasSize(1);
    }

    /** Returns a second stub on the same plugin, once a call for {@code DB} is in the driver. */
    private ControllerActivities besideAHeldCall(boolean serial) throws InterruptedException {
        holdTheFirstCall();
        CsiControllerActivities activities = new CsiControllerActivities(connect(StepKind.Side.CONTROLLER, serial));
        ControllerActivities first = stub(ControllerActivities.class, activities);
        CompletableFuture.runAsync(() -> first.modify(modify(DB, window())));
        assertThat(entered.await(1, TimeUnit.MINUTES)).isTrue();
        return stub(ControllerActivities.class, activities);
    }

    private void holdTheFirstCall() {
        driver.on(ControllerModifyVolumeRequest.class, request -> {
            if (entered.getCount() > 0) {
                entered.countDown();
                released.await();
            }
            return "";
        });
    }

    private ControllerActivities controller() {
        return stub(ControllerActivities.class, new CsiControllerActivities(connect(StepKind.Side.CONTROLLER, false)));
    }

    private void assertNotSent(StepFailure report, StepFailure.Cause cause, String reason) {
        assertThat(report.cause()).isEqualTo(cause);
        assertThat(report.error().message()).contains(reason);
        assertThat(report.touched()).isZero();
        assertThat(driver.requests()).isEmpty();
    }

    private static SendWindow closingIn(long millis) {
        return new SendWindow(Instant.now().plusMillis(millis), Duration.ofSeconds(30), null, null, null);
    }

    private static Call.Modify modify(VolumeId volume, SendWindow window) {
        return new Call.Modify(window, volume, VOL_1, Map.of(), LOGIN);
    }
}
