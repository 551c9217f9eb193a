package berth.files;

import static berth.model.text.InvalidInputException.quote;

import berth.files.definition.Namespaces;
import berth.files.definition.VolumeDefinition;
import berth.files.syntax.VolumeFileException;
import berth.model.rest.volume.VolumeBody;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Refuses volumes that cannot both exist, which the API would find out only after it had made the first. */
final class Clashes {
    private Clashes() {}

    /** Each volume once, by its ID. A definition may be repeated. */
    static Map<String, VolumeDefinition> distinct(List<VolumeDefinition> volumes, Namespaces namespaces) {
        Map<String, VolumeDefinition> byId = new LinkedHashMap<>();
        for (VolumeDefinition volume : volumes) {
            VolumeDefinition earlier = byId.putIfAbsent(volume.id(), volume);
            if (earlier != null && !earlier.body().equals(volume.body())) {
                String remedy = Objects.equals(earlier.namespace(), volume.namespace())
                        ? "Rename one."
                        : namespaces.remedy(Namespaces.Subject.VOLUME);
                throw refusal(volume, "is already defined otherwise at " + earlier.origin() + ". " + remedy);
            }
        }
        refuseSharedStorage(byId.values());
        byId.values().forEach(volume -> refuseCloneOfItself(volume, byId));
        return byId;
    }

    private static void refuseSharedStorage(Collection<VolumeDefinition> volumes) {
        Map<List<?>, VolumeDefinition> byExternalId = new HashMap<>();
        Map<List<?>, VolumeDefinition> byName = new HashMap<>();
        for (VolumeDefinition volume : volumes) {
            VolumeBody body = volume.body();
            String driver = body.plugin() != null ? body.plugin() : "class " + body.className();
            if (body.externalId() != null) {
                VolumeDefinition earlier = byExternalId.putIfAbsent(List.of(driver, body.externalId()), volume);
                if (earlier != null) {
                    throw refusal(
                            volume,
                            "has the external ID " + quote(body.externalId()) + ", and so has " + earlier
                                    + ". One disk is one volume: keep one, and attach it wherever it is needed.");
                }
            } else if (body.name() != null) {
                VolumeDefinition earlier = byName.putIfAbsent(List.of(driver, body.name(), backend(body)), volume);
                if (earlier != null) {
                    throw refusal(
                            volume,
                            "has the name " + quote(body.name()) + ", and so has " + earlier + ". The driver would"
                                    + " give both the same disk. Change one name, or leave it out.");
                }
            }
        }
    }

    /** One name can mean two disks in two pools, zones or accounts. */
    private static List<?> backend(VolumeBody body) {
        return Arrays.asList(
                body.className(),
                body.parameters(),
                body.topology(),
                body.node(),
                body.secretsRef(),
                body.secretsRefs(),
                body.secrets());
    }

    private static void refuseCloneOfItself(VolumeDefinition volume, Map<String, VolumeDefinition> byId) {
        VolumeDefinition source = byId.get(volume.sourceVolume());
        for (int steps = 0; source != null && steps < byId.size(); steps++) {
            if (source.id().equals(volume.id())) {
                throw refusal(volume, "would be a copy of itself. Name another source.");
            }
            source = byId.get(source.sourceVolume());
        }
    }

    private static VolumeFileException refusal(VolumeDefinition volume, String predicate) {
        return new VolumeFileException(volume.origin() + ": Volume " + quote(volume.id()) + " " + predicate);
    }
}
