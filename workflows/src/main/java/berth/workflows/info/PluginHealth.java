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
    public Optional<RetryTrigger> wakeSince(@Nullable PluginHealth before) {
        if (!healthy) {
            return Optional.empty();
        }
        if (before == null || before.start != start) {
            return Optional.of(RetryTrigger.RENEWED);
        }
        return before.healthy ? Optional.empty() : Optional.of(RetryTrigger.RETURNED);
    }

    /** A complaint whose details change, as with a time in it, is still the same complaint. */
    public boolean sameKindAs(PluginHealth other) {
        return healthy == other.healthy && start == other.start && headline().equals(other.headline());
    }

    /** {@code reported} if this is no news beside it. */
    public PluginHealth unlessLike(@Nullable PluginHealth reported) {
        return reported != null && sameKindAs(reported) ? reported : this;
    }

    private String headline() {
        return message == null ? "" : message.split(":", 2)[0];
    }
}
