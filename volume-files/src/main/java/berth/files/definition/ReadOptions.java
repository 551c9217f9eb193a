package berth.files.definition;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to read files.
 *
 * @param plugin replaces the driver that the files name
 * @param literal whether to take what looks like a placeholder as it stands
 * @param classes whether a StorageClass becomes a class
 * @param prefixed the names that begin with their namespace
 */
public record ReadOptions(
        @Nullable String plugin, boolean literal, boolean classes, Set<Namespaces.Prefixed> prefixed) {}
