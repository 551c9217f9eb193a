package berth.worker;

import berth.model.id.ClusterId;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import com.uber.m3.tally.RootScopeBuilder;
import com.uber.m3.tally.Scope;
import com.uber.m3.util.Duration;
import io.micrometer.core.instrument.MeterRegistry;
import io.temporal.common.reporter.MicrometerClientStatsReporter;
import io.temporal.serviceclient.MetricsTag;
import io.temporal.worker.MetricsType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Exports the few metrics of Temporal's SDK that an operator acts on. The rest, and the task queue label, would add
 * hundreds of series for each plugin.
 */
public final class SdkMetrics extends MicrometerClientStatsReporter {
    /** Prometheus needs the same labels on every series of a name, and the SDK's differ from call to call. */
    private static final Map<String, List<String>> LABELS_BY_COUNTER = Map.of(
            MetricsType.WORKFLOW_TASK_EXECUTION_FAILURE_COUNTER,
            List.of(MetricsTag.WORKFLOW_TYPE, MetricsTag.TASK_FAILURE_TYPE),
            MetricsType.CORRUPTED_SIGNALS_COUNTER,
            List.of(MetricsTag.WORKFLOW_TYPE),
            io.temporal.serviceclient.MetricsType.TEMPORAL_REQUEST_FAILURE,
            List.of(MetricsTag.OPERATION_NAME, MetricsTag.STATUS_CODE));

    private final ClusterId cluster;

    private SdkMetrics(MeterRegistry registry, ClusterId cluster) {
        super(registry);
        this.cluster = cluster;
    }

    /** Opens a connection whose metrics reach {@code registry} within a second. */
    public static TemporalConnection connect(TemporalSettings settings, MeterRegistry registry, ClusterId cluster) {
        return TemporalConnection.open(settings, scope(registry, cluster));
    }

    static Scope scope(MeterRegistry registry, ClusterId cluster) {
        return new RootScopeBuilder()
                .reporter(new SdkMetrics(registry, cluster))
                .reportEvery(Duration.ofSeconds(1));
    }

    @Override
    public void reportCounter(String name, Map<String, String> tags, long value) {
        List<String> labels = LABELS_BY_COUNTER.get(name);
        if (labels != null) {
            Map<String, String> kept = new HashMap<>(Map.of("cluster", cluster.value()));
            labels.forEach(label -> kept.put(label, tags.getOrDefault(label, "")));
            super.reportCounter(name, kept, value);
        }
    }

    @Override
    public void reportGauge(String name, Map<String, String> tags, double value) {}

    @Override
    public void reportTimer(String name, Map<String, String> tags, Duration interval) {}

    /** Leaves the registry open, since the process shares it. */
    @Override
    public void close() {}
}
