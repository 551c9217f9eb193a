package berth.files.definition;

import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.MountFlags;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A volume that a file defines.
 *
 * @param origin the file and line
 * @param namespace the one that Kubernetes or Nomad has it in, if the file says
 * @param body what to PUT, secrets included
 */
public record VolumeDefinition(
        String id, String origin, @Nullable String namespace, VolumeBody body) {
    /** A body with only the masked secrets and mount flags. Laid over {@link #body}, it makes that safe to print. */
    public VolumeBody masks() {
        VolumeBodyBuilder masks = new VolumeBodyBuilder();
        if (body.secrets() != null) {
            body.secrets().keySet().forEach(key -> masks.secrets(Map.of(key, MountFlags.MASK)));
        }
        if (body.mountFlags() != null) {
            masks.mountFlags(body.mountFlags().stream().map(MountFlags::mask).toList());
        }
        return masks.build(body.plugin());
    }

    /** The ID of the volume that this one clones, or the empty string. */
    public String sourceVolume() {
        return body.source() == null
                ? ""
                : Objects.requireNonNullElse(body.source().volume(), "");
    }

    @Override
    public String toString() {
        return id + " (" + origin + ")";
    }
}
