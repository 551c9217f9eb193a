package berth.api.service.volume;

import berth.io.SecretKeys;
import berth.model.secret.Credentials;
import berth.model.secret.MountFlag;
import berth.model.secret.Sealed;
import berth.model.spec.VolumeFields;
import berth.model.text.MountFlags;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The fields that the PUTs of a class and of a volume share, with the secrets among them apart and still in clear.
 * Those are null if omitted, which keeps the stored values.
 */
public record GivenFields(
        VolumeFields open,
        @Nullable List<String> mountFlags,
        @Nullable Map<String, String> secrets) {
    VolumeFields sealed(SecretKeys keys) {
        Map<String, Sealed> inline = new TreeMap<>();
        if (secrets != null) {
            secrets.forEach(
                    (key, value) -> inline.put(key, value.equals(MountFlags.MASK) ? Sealed.MASKED : keys.seal(value)));
        }
        List<MountFlag> flags = mountFlags == null
                ? List.of()
                : mountFlags.stream().map(flag -> seal(flag, keys)).toList();
        return open.withSecrets(
                open.mount().withFlags(flags),
                new Credentials(open.credentials().ref(), open.credentials().refs(), inline));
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
        return "fields for plugin " + open.plugin();
    }
}
