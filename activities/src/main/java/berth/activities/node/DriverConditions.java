package berth.activities.node;

import static java.util.Objects.requireNonNullElse;

import berth.activities.plugin.DriverErrors;
import berth.activities.plugin.PluginConnection;
import berth.activities.secret.SecretResolver;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.VolumeCondition;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.id.PluginName;
import berth.workflows.step.VolumeOnNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the drivers that advertise VOLUME_CONDITION what they make of each mount. */
public final class DriverConditions {
    private final Map<PluginName, PluginConnection> plugins;
    private final SecretResolver resolver;
    private final Duration interval;
    private final Cache<String, Answer> answers;

    /** {@code message} is absent if the driver finds nothing abnormal. */
    private record Answer(@Nullable String message, Instant at) {}

    public DriverConditions(Map<PluginName, PluginConnection> plugins, SecretResolver resolver, Duration interval) {
        this.plugins = plugins;
        this.resolver = resolver;
        this.interval = interval;
        answers = CacheBuilder.newBuilder()
                .expireAfterAccess(Duration.ofMinutes(1))
                .build();
    }

    /** The driver's last word, which stands while it gives no other. */
    Optional<String> of(HeldVolume held, HeldVolume.Target target, VolumePaths paths, Probes probes) {
        PluginConnection plugin = plugins.get(held.plugin());
        Fingerprint driver = plugin == null ? null : plugin.health().fingerprint();
        if (plugin == null
                || driver == null
                || !driver.has(Feature.GET_VOLUME_STATS)
                || !driver.has(Feature.VOLUME_CONDITION)) {
            return Optional.empty();
        }
        String key = paths.target(target.name()) + " " + target.mountedAt();
        Answer last = requireNonNullElse(answers.getIfPresent(key), new Answer(null, Instant.MIN));
        Answer latest = !plugin.health().healthy() || last.at().plus(interval).isAfter(Instant.now())
                ? last
                : requireNonNullElse(
                        probes.poll(
                                        held.site().volume(),
                                        key,
                                        Answer.class,
                                        () -> ask(plugin, held.site(), target, paths, last))
                                .answer(),
                        last);
        answers.put(key, latest);
        return Optional.ofNullable(latest.message());
    }

    private Answer ask(
            PluginConnection plugin, VolumeOnNode site, HeldVolume.Target target, VolumePaths paths, Answer last) {
        try {
            VolumeCondition condition = NodeGrpc.newBlockingStub(plugin.channel())
                    .withDeadlineAfter(Probes.HUNG)
                    .nodeGetVolumeStats(NodeRequests.stats(site, target.name(), paths))
                    .getVolumeCondition();
            if (!condition.getAbnormal()) {
                return new Answer(null, Instant.now());
            }
            // The first wording stands, since one with a time or a count in it would write history at each poll.
            String text = DriverErrors.shorten(
                    resolver.resolveReadable(site.credentials(), site.mount()).redact(condition.getMessage()));
            return new Answer(requireNonNullElse(last.message(), "The driver reports: " + text), Instant.now());
        } catch (StatusRuntimeException unanswered) {
            return new Answer(last.message(), Instant.now());
        }
    }
}
