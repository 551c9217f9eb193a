package berth.activities.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import berth.activities.call.ControllerTurns;
import berth.activities.call.CsiCaller;
import berth.activities.call.FreezeGate;
import berth.activities.call.LogScope;
import berth.activities.plugin.PluginConnection;
import berth.activities.secret.SecretResolver;
import berth.io.SecretKeys;
import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.workflows.protocol.Payloads;
import berth.workflows.protocol.StepReports;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.StepProgress;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.activity.ActivityInfo;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.interceptors.ActivityExecutionContextBase;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.failure.ApplicationFailure;
import io.temporal.testing.TestActivityEnvironment;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.worker.WorkerFactoryOptions;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs activities in Temporal's test environment, against a {@link ScriptedDriver}. */
public abstract class ActivityFixture {
    protected static final ClusterId CLUSTER = new ClusterId("test");
    protected static final PluginName PLUGIN = new PluginName("disk");
    protected static final VolumeId DB = new VolumeId("db");
    protected static final ExternalVolumeId VOL_1 = new ExternalVolumeId("vol-1");
    protected static final String SECRET = "hunter2";
    protected static final Credentials LOGIN = new Credentials("login", Map.of());
    /** {@link #LOGIN} as a request carries it. */
    protected static final String SECRETS = "secrets { key: 'pin' value: 'hunter2' }";

    @TempDir
    protected Path folder;

    protected ScriptedDriver driver;
    /** Temporal's clock minus the worker's. */
    protected volatile Duration temporalAhead = Duration.ZERO;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private TestActivityEnvironment temporal;
    private volatile int attempt = 1;
    private volatile StepProgress lastHeartbeat;

    @BeforeEach
    final void writeTheSecret() throws IOException {
        driver = new ScriptedDriver(folder.resolve("csi.sock"));
        Files.writeString(
                Files.createDirectories(folder.resolve("secrets/login")).resolve("pin"), SECRET);
    }

    @AfterEach
    final void stop() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
        driver.close();
    }

    protected static SendWindow window() {
        return SendWindow.opening(Instant.now(), Duration.ofSeconds(30));
    }

    /** Starts the driver, and returns once its capabilities have been read. */
    protected CsiCaller connect(StepKind.Side side, boolean serial) {
        driver.start();
        PluginConnection plugin = new PluginConnection(
                new PluginConnection.Settings(
                        PLUGIN, driver.socket(), side, Duration.ofHours(1), any -> PluginConnection.NodeInfoNeed.NO),
                new SimpleMeterRegistry(),
                Tags.empty(),
                UnaryOperator.identity(),
                () -> {});
        opened.add(plugin);
        plugin.start();
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(() -> plugin.health().healthy());
        SecretResolver secrets = new SecretResolver(SecretKeys.none(), folder.resolve("secrets"));
        return new CsiCaller(
                plugin,
                secrets,
                new ControllerTurns(window -> Optional.of(() -> {}), serial),
                new FreezeGate(Optional::empty),
                new LogScope(CLUSTER, null));
    }

    /** Each stub has an environment of its own, since an environment runs one activity at a time. */
    protected <A> A stub(Class<A> type, A activities) {
        temporal = TestActivityEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.CONVERTER)
                        .build())
                .setWorkerFactoryOptions(WorkerFactoryOptions.newBuilder()
                        .setWorkerInterceptors(new TaskInfo())
                        .build())
                .build());
        opened.add(temporal::close);
        temporal.registerActivitiesImplementations(activities);
        temporal.setActivityHeartbeatListener(StepProgress.class, progress -> lastHeartbeat = progress);
        return temporal.newActivityStub(type);
    }

    /** Makes the next activity a retry, which gets the last heartbeat as it would from Temporal. */
    protected void retry() {
        temporal.setHeartbeatDetails(lastHeartbeat);
        attempt++;
    }

    /** The same after an attempt whose worker died before its first heartbeat. */
    protected void retryAfterALostAttempt() {
        retry();
        attempt++;
    }

    protected void cancel() {
        temporal.requestCancelActivity();
    }

    protected static ApplicationFailure failureOf(ThrowingCallable activity) {
        Throwable thrown = catchThrowable(activity);
        assertThat(thrown).hasCauseInstanceOf(ApplicationFailure.class);
        return (ApplicationFailure) thrown.getCause();
    }

    protected static StepFailure reportOf(ThrowingCallable activity) {
        return StepReports.in(failureOf(activity)).orElseThrow();
    }

    /** The test environment has no setting for a task's attempt or start time, so this replaces them. */
    private final class TaskInfo extends WorkerInterceptorBase {
        @Override
        public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
            return new ActivityInboundCallsInterceptorBase(next) {
                @Override
                public void init(ActivityExecutionContext context) {
                    super.init(new ActivityExecutionContextBase(context) {
                        @Override
                        public ActivityInfo getInfo() {
                            return adjusted(context.getInfo());
                        }
                    });
                }
            };
        }

        private ActivityInfo adjusted(ActivityInfo real) {
            return (ActivityInfo) Proxy.newProxyInstance(
                    ActivityInfo.class.getClassLoader(),
                    new Class<?>[] {ActivityInfo.class},
                    (proxy, method, arguments) -> switch (method.getName()) {
                        case "getAttempt" -> attempt;
                        case "getStartedTimestamp" -> real.getStartedTimestamp() + temporalAhead.toMillis();
                        default -> method.invoke(real, arguments);
                    });
        }
    }
}
