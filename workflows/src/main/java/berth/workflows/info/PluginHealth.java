package berth.workflows.info;

import berth.model.csi.Fingerprint;
import berth.workflows.effect.RetryTrigger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One socket of a plugin, as its worker last saw it.
 *
 * @param start differs each time that the plugin is fingerprinted, which is once per start
 * @param message why it is not healthy
 */
public record PluginHealth(
        boolean healthy, @Nullable String message, @Nullable Fingerprint fingerprint, long start) {
    /** What a change from {@code before} to this means for calls that wait. */
    public Optional<RetryTrigger> triggerSince(@Nullable PluginHealth before) {
        if (!healthy) {
            return Optional.empty();
        }
        if (before == null || before.start != start) {
            return Optional.of(RetryTrigger.RENEWED);
        }
        return before.healthy ? Optional.empty() : Optional.of(RetryTrigger.RETURNED);
    }

    /** Messages count as alike up to their first colon, since their details may hold a time. */
    public boolean sameKindAs(PluginHealth other) {
        return healthy == other.healthy && start == other.start && headline().equals(other.headline());
    }

    /** Returns {@code reported} if this differs from it only in detail, so that nothing is reported again. */
    public PluginHealth unlessLike(@Nullable PluginHealth reported) {
        return reported != null && sameKindAs(reported) ? reported : this;
    }

    private String headline() {
        return message == null ? "" : message.split(":", 2)[0];
    }
}
