package berth.client.plugin.test;

import org.jspecify.annotations.Nullable;

/**
 * The likely remedy for what a check found.
 *
 * @param setting as {@code berth plugin settings --set} takes it, if a plugin setting may help
 */
record Advice(String text, @Nullable String setting) {
    Advice(String text) {
        this(text, null);
    }
}
