package berth.model.spec;

import berth.model.Ordered;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.TopologyRequest;
import berth.model.id.ExternalVolumeId;
import berth.model.id.PluginName;
import berth.model.secret.Credentials;
import berth.model.secret.MountFlag;
import berth.model.secret.Sealed;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user asked a volume to be. With {@code externalId} it is registered, and without it created.
 *
 * @param name for CreateVolume, if the user chose one
 * @param labels for users and their tools; no driver hears of them
 */
public record VolumeSpec(
        PluginName plugin,
        @Nullable ExternalVolumeId externalId,
        @Nullable String name,
        Map<String, String> context,
        Map<String, String> parameters,
        Map<String, String> mutableParameters,
        List<Capability> capabilities,
        MountOptions mount,
        Capacity capacity,
        @Nullable Source source,
        TopologyRequest topology,
        Credentials credentials,
        Map<String, String> labels) {
    public VolumeSpec {
        labels = Ordered.copy(labels);
        context = Ordered.copy(context);
        parameters = Ordered.copy(parameters);
        mutableParameters = Ordered.copy(mutableParameters);
        capabilities = capabilities.isEmpty()
                ? List.of(Capability.DEFAULT)
                : capabilities.stream().distinct().toList();
    }

    /** This spec with other values for the parts that can change. */
    public VolumeSpec with(Map<String, String> mutable, MountOptions options, Capacity range, Credentials secrets) {
        return new VolumeSpec(
                plugin,
                externalId,
                name,
                context,
                parameters,
                mutable,
                capabilities,
                options,
                range,
                source,
                topology,
                secrets,
                labels);
    }

    public VolumeSpec withLabels(Map<String, String> others) {
        return new VolumeSpec(
                plugin,
                externalId,
                name,
                context,
                parameters,
                mutableParameters,
                capabilities,
                mount,
                capacity,
                source,
                topology,
                credentials,
                others);
    }

    public VolumeSpec resealed(UnaryOperator<Sealed> reseal) {
        List<MountFlag> flags = mount.flags().stream()
                .map(flag -> flag.sealed() == null ? flag : new MountFlag(flag.shown(), reseal.apply(flag.sealed())))
                .toList();
        return with(mutableParameters, mount.withFlags(flags), capacity, credentials.resealed(reseal));
    }

    public List<Sealed> sealedValues() {
        return Stream.concat(
                        credentials.inline().values().stream(),
                        mount.flags().stream().map(MountFlag::sealed).filter(Objects::nonNull))
                .toList();
    }
}
