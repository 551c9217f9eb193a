package berth.model.secret;

import berth.model.Ordered;
import berth.model.csi.CsiRpc;
import berth.model.text.Names;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The secrets of a volume's calls: a folder on each worker, sealed values, or both. The sealed ones win.
 *
 * @param refs folders that take the place of {@code ref}, by {@link SecretUse#key}
 */
public record Credentials(@Nullable String ref, Map<String, String> refs, Map<String, Sealed> inline) {
    public static final Credentials NONE = new Credentials(null, Map.of());

    public Credentials {
        if (ref != null) {
            Names.require(ref, "secretsRef");
        }
        refs.forEach((use, folder) -> Names.require(folder, "secretsRefs." + use));
        refs = Ordered.copy(refs);
        inline = Ordered.copy(inline);
    }

    public Credentials(@Nullable String ref, Map<String, Sealed> inline) {
        this(ref, Map.of(), inline);
    }

    /** Those that one call is sent. */
    public Credentials forCall(CsiRpc rpc) {
        return new Credentials(SecretUse.of(rpc).map(use -> refs.get(use.key())).orElse(ref), inline);
    }

    public boolean hasNodeRefs() {
        return Stream.of(SecretUse.NODE_STAGE, SecretUse.NODE_PUBLISH, SecretUse.NODE_EXPAND)
                .anyMatch(use -> refs.containsKey(use.key()));
    }

    /** With the stored value in the place of each masked one, or of them all if the request had none. */
    public Credentials keeping(Credentials stored, boolean all) {
        Map<String, Sealed> kept = new TreeMap<>(all ? stored.inline : inline);
        kept.replaceAll((key, value) -> value.equals(Sealed.MASKED) ? stored.inline.getOrDefault(key, value) : value);
        return new Credentials(ref, refs, kept);
    }

    public Credentials resealed(UnaryOperator<Sealed> reseal) {
        Map<String, Sealed> fresh = new TreeMap<>(inline);
        fresh.replaceAll((key, value) -> reseal.apply(value));
        return new Credentials(ref, refs, fresh);
    }
}
