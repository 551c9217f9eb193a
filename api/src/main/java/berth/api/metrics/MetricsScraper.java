package berth.api.metrics;

import berth.api.service.Services;
import berth.model.problem.Refusal;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.dropwizard.lifecycle.Managed;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers Prometheus. Listing the clusters is costly, so one thread does it, and only when a scrape finds the last
 * listing old. If the listing is slow, the scrape gets the previous figures.
 */
public final class MetricsScraper implements Managed {
    private static final Logger LOG = LoggerFactory.getLogger(MetricsScraper.class);
    private static final Duration MAX_AGE = Duration.ofSeconds(15);
    private static final Duration MAX_WAIT = Duration.ofSeconds(3);

    private final Services services;
    private final PrometheusMeterRegistry registry;
    private final InventoryGauges gauges;
    private final ExecutorService lister = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setNameFormat("inventory")
            .setDaemon(true)
            .build());

    private volatile boolean temporalUp;
    private volatile long listedAtNanos = System.nanoTime();
    private @Nullable Future<?> listing;
    private long triedAtNanos;

    public MetricsScraper(Services services, PrometheusMeterRegistry registry) {
        this.services = services;
        this.registry = registry;
        gauges = new InventoryGauges(registry);
        Gauge.builder("berth.temporal.up", () -> temporalUp ? 1 : 0)
                .description("Whether the API can use Temporal")
                .register(registry);
        Gauge.builder("berth.inventory.age.seconds", () -> (System.nanoTime() - listedAtNanos) / 1e9)
                .description("Time since attachments, nodes and plugins were last listed")
                .register(registry);
    }

    public String scrape() {
        try {
            currentListing().get(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            LOG.debug("Answering a scrape with older figures");
        } catch (ExecutionException e) {
            LOG.warn("Cannot list the clusters for /metrics", e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        // Rows are replaced one by one, and a scrape must not find one missing.
        synchronized (gauges) {
            return registry.scrape();
        }
    }

    @Override
    public void stop() {
        lister.shutdownNow();
    }

    private synchronized Future<?> currentListing() {
        if (listing == null || (listing.isDone() && System.nanoTime() - triedAtNanos > MAX_AGE.toNanos())) {
            triedAtNanos = System.nanoTime();
            listing = lister.submit(this::list);
        }
        return listing;
    }

    private void list() {
        temporalUp = services.isTemporalUsable();
        if (!temporalUp) {
            return;
        }
        try {
            List<ClusterInventory> clusters = services.clusters().list().stream()
                    .map(each -> ClusterInventory.read(services, each))
                    .toList();
            synchronized (gauges) {
                gauges.show(clusters);
            }
            listedAtNanos = System.nanoTime();
        } catch (Refusal e) {
            LOG.warn("Cannot list the clusters for /metrics: {}", e.getMessage());
        }
    }
}
