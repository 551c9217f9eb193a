package berth.client.plugin.install.recipe;

import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The class that a recipe suggests. Its values may have variables in them. */
public record ExampleClass(
        Map<String, String> parameters,
        List<String> mountFlags,
        @Nullable String fsType,
        @Nullable Long minBytes,
        @Nullable String secretsRef,
        Map<String, String> secretsRefs) {

    public ClassJson filled(String plugin, UnaryOperator<String> fill) {
        VolumeBodyBuilder fields = new VolumeBodyBuilder()
                .parameters(filled(parameters, fill))
                .mountFlags(mountFlags.stream().map(fill).toList())
                .fsType(fsType == null ? null : fill.apply(fsType))
                .minBytes(minBytes)
                .secretsRef(secretsRef == null ? null : fill.apply(secretsRef))
                .secretsRefs(filled(secretsRefs, fill));
        return ClassJson.of(plugin, fields.build(plugin));
    }

    /** All that may have variables in it. */
    public Stream<String> texts() {
        return Stream.of(
                        parameters.values().stream(),
                        mountFlags.stream(),
                        Stream.ofNullable(fsType),
                        Stream.ofNullable(secretsRef),
                        secretsRefs.values().stream())
                .flatMap(texts -> texts);
    }

    private static Map<String, String> filled(Map<String, String> map, UnaryOperator<String> fill) {
        Map<String, String> filled = new LinkedHashMap<>(map);
        filled.replaceAll((key, value) -> fill.apply(value));
        return filled;
    }
}
