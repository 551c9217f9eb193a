package berth.client.explain;

import org.jspecify.annotations.Nullable;

/**
 * One thing that an operator can do.
 *
 * @param advice a sentence that says when to do it, and what comes of it
 * @param command ready for a shell, but for any word in capitals that only the operator knows
 * @param attachment the one that it helps, or null if it helps the volume
 */
record Remedy(String advice, String command, @Nullable String attachment) {
    Remedy(String advice, String command) {
        this(advice, command, null);
    }

    Remedy about(String attachmentName) {
        return new Remedy(advice, command, attachmentName);
    }
}
