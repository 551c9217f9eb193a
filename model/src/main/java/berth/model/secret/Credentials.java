package berth.model.secret;

import berth.model.Ordered;
import berth.model.text.Names;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The secrets of a volume's calls: a folder on each worker, sealed values, or both. The sealed ones win. */
public record Credentials(@Nullable String ref, Map<String, Sealed> inline) {
    public static final Credentials NONE = new Credentials(null, Map.of());

    public Credentials {
        if (ref != null) {
            Names.require(ref, "secretsRef");
        }
        inline = Ordered.copy(inline);
    }

    public Credentials resealed(UnaryOperator<Sealed> reseal) {
        Map<String, Sealed> fresh = new TreeMap<>(inline);
        fresh.replaceAll((key, value) -> reseal.apply(value));
        return new Credentials(ref, fresh);
    }
}
