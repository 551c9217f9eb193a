package berth.client.volume.apply;

import static berth.model.text.InvalidInputException.quote;

import berth.client.command.CommandFailure;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.files.definition.VolumeDefinition;
import berth.model.rest.volume.VolumeJson;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Notes on a new volume the namespace of its claim or Nomad specification, so that a later command does not take it
 * for that of another namespace. A volume that exists gets no label, since a PUT's labels replace the user's own.
 */
public final class NamespaceLabel {
    private static final String KEY = "apply.namespace";

    private NamespaceLabel() {}

    /** Returns the IDs of the volumes to label. Throws {@link CommandFailure} if another namespace has one of the IDs. */
    public static Set<String> checkAgainstCluster(ApiClient api, List<VolumeDefinition> volumes) {
        Set<String> toLabel = new HashSet<>();
        for (VolumeDefinition volume : volumes) {
            if (appliesTo(volume)) {
                Optional<VolumeJson> existing = api.find(ApiRoute.volume(volume.id()));
                existing.flatMap(found -> clash(volume, found)).ifPresent(why -> {
                    throw new CommandFailure(volume.origin() + ": " + why);
                });
                if (existing.isEmpty()) {
                    toLabel.add(volume.id());
                }
            }
        }
        return toLabel;
    }

    /** What to PUT. */
    public static RawJson body(VolumeDefinition volume, boolean isNew) {
        RawJson body = RawJson.of(volume.body());
        String namespace = volume.namespace();
        return isNew && namespace != null && appliesTo(volume)
                ? body.patchedWith(Map.of("labels", Map.of(KEY, namespace)))
                : body;
    }

    /** Why the volume that has this ID is not the one in the file. */
    static Optional<String> clash(VolumeDefinition volume, VolumeJson existing) {
        return Optional.ofNullable(existing.labels().get(KEY))
                .filter(other -> appliesTo(volume) && !other.equals(volume.namespace()))
                .map(other -> "Volume " + volume.id() + " was made for namespace " + quote(other)
                        + ", and this one is of namespace " + quote(String.valueOf(volume.namespace()))
                        + ". Rename it, or pass --prefix-namespace volumes. If they are one volume, change its label "
                        + KEY + " with `berth volume modify`.");
    }

    /** A registered volume needs no label: the API compares its external ID. */
    private static boolean appliesTo(VolumeDefinition volume) {
        return volume.namespace() != null && volume.body().externalId() == null;
    }
}
