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
    private static final String POLLS_REFUSED =
            "Temporal refuses its worker's polls, since the namespace is at its poller limit."
                    + " Raise frontend.namespaceCount, or add a frontend.";

    /** The plugin may be well, but its worker gets no call to pass on. */
    public PluginHealth withPollsRefused() {
        return new PluginHealth(false, POLLS_REFUSED, fingerprint, start);
    }

    /** Says so if that is why it is not healthy. */
    public Optional<String> pollsRefused() {
        return Optional.ofNullable(message).filter(POLLS_REFUSED::equals);
    }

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
