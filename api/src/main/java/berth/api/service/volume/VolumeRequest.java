package berth.api.service.volume;

import berth.io.SecretKeys;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.TopologyRequest;
import berth.model.id.ExternalVolumeId;
import berth.model.id.PluginName;
import berth.model.secret.Credentials;
import berth.model.secret.MountFlag;
import berth.model.secret.Sealed;
import berth.model.spec.MountOptions;
import berth.model.spec.Source;
import berth.model.spec.VolumeSpec;
import berth.model.text.MountFlags;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The body of a volume's PUT, with its secrets still in clear. An omitted field is empty here, except
 * {@code mountFlags} and {@code secrets}: they are null if omitted, which keeps the stored values.
 */
public record VolumeRequest(
        PluginName plugin,
        @Nullable ExternalVolumeId externalId,
        @Nullable String name,
        Map<String, String> context,
        Map<String, String> parameters,
        Map<String, String> mutableParameters,
        List<Capability> capabilities,
        String fsType,
        @Nullable List<String> mountFlags,
        String mountGroup,
        Capacity capacity,
        @Nullable Source source,
        TopologyRequest topology,
        @Nullable String secretsRef,
        @Nullable Map<String, String> secrets,
        Map<String, String> labels,
        @Nullable Boolean isProtected) {
    VolumeSpec sealed(SecretKeys keys, @Nullable Source resolved, Capacity range) {
        Map<String, Sealed> inline = new TreeMap<>();
        if (secrets != null) {
            secrets.forEach(
                    (key, value) -> inline.put(key, value.equals(MountFlags.MASK) ? Sealed.MASKED : keys.seal(value)));
        }
        List<MountFlag> flags = mountFlags == null
                ? List.of()
                : mountFlags.stream().map(flag -> seal(flag, keys)).toList();
        return new VolumeSpec(
                plugin,
                externalId,
                name,
                context,
                parameters,
                mutableParameters,
                capabilities,
                new MountOptions(fsType, flags, mountGroup),
                range,
                resolved,
                topology,
                new Credentials(secretsRef, inline),
                labels);
    }

    private static MountFlag seal(String flag, SecretKeys keys) {
        if (!MountFlags.carriesCredential(flag)) {
            return new MountFlag(flag, null);
        }
        String shown = MountFlags.mask(flag);
        return new MountFlag(shown, shown.equals(flag) ? Sealed.MASKED : keys.seal(flag));
    }

    @Override
    public String toString() {
        return "a volume of plugin " + plugin;
    }
}
