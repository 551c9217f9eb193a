package berth.model.spec;

import berth.model.Ordered;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.TopologyRequest;
import berth.model.id.ClassName;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.secret.Credentials;
import berth.model.secret.Sealed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a user asked a volume to be. With {@code externalId} it is registered, and without it created.
 *
 * @param name for CreateVolume, if the user or the plugin's pattern chose one
 * @param labels for users and their tools; no driver hears of them
 * @param className of the class whose fields are merged into these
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
        Map<String, String> labels,
        @Nullable ClassName className,
        @Nullable Locality locality,
        @Nullable TopDirectory ownership,
        @Nullable AutoGrow autoGrow) {
    public VolumeSpec {
        labels = Ordered.copy(labels);
        context = Ordered.copy(context);
        parameters = Ordered.copy(parameters);
        mutableParameters = Ordered.copy(mutableParameters);
        capabilities = capabilities.isEmpty()
                ? List.of(Capability.DEFAULT)
                : capabilities.stream().distinct().toList();
    }

    /** This spec with other values for the parts that a driver must agree to. */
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
                labels,
                className,
                locality,
                ownership,
                autoGrow);
    }

    /** This spec with the parts that concern berth alone taken from {@code asked}, where that has them. */
    public VolumeSpec amendedBy(VolumeSpec asked) {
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
                asked.labels.isEmpty() ? labels : asked.labels,
                className == null ? asked.className : className,
                locality == null ? asked.locality : locality,
                asked.ownership == null ? ownership : asked.ownership.isEmpty() ? null : asked.ownership,
                asked.autoGrow == null ? autoGrow : asked.autoGrow.equals(AutoGrow.OFF) ? null : asked.autoGrow);
    }

    public VolumeSpec named(String chosen) {
        return new VolumeSpec(
                plugin,
                externalId,
                chosen,
                context,
                parameters,
                mutableParameters,
                capabilities,
                mount,
                capacity,
                source,
                topology,
                credentials,
                labels,
                className,
                locality,
                ownership,
                autoGrow);
    }

    /** For a new volume like this one, with the data of {@code copyOf}. */
    public VolumeSpec forCopy(Source copyOf, Capacity range, TopologyRequest places) {
        return new VolumeSpec(
                plugin,
                null,
                null,
                Map.of(),
                parameters,
                mutableParameters,
                capabilities,
                mount,
                range,
                copyOf,
                places,
                credentials,
                Map.of(),
                className,
                locality,
                ownership,
                null);
    }

    /** For a volume that is registered to keep this one's data: no selector is to find it, and it is not to grow. */
    public VolumeSpec forSafekeeping(ExternalVolumeId disk) {
        return new VolumeSpec(
                plugin,
                disk,
                null,
                context,
                parameters,
                mutableParameters,
                capabilities,
                mount,
                capacity,
                null,
                topology,
                credentials,
                Map.of(),
                className,
                locality,
                ownership,
                null);
    }

    public VolumeSpec resealed(UnaryOperator<Sealed> reseal) {
        return with(mutableParameters, mount.resealed(reseal), capacity, credentials.resealed(reseal));
    }

    public List<Sealed> sealedValues() {
        return mount.sealedValues(credentials);
    }

    /** The node whose plugin is this volume's controller, if it is node-local. */
    public Optional<NodeId> home(PluginSettings settings) {
        return Optional.ofNullable(locality)
                .filter(made -> made.nodeLocal() || settings.nodeLocal())
                .map(Locality::node);
    }

    /** Without it a call would go to another host's controller, which might report success and do nothing. */
    public void requireHome(VolumeId id, PluginSettings settings) {
        if (settings.nodeLocal() && locality == null) {
            throw ProblemCode.NODE_REQUIRED.refusal(
                    "Plugin %s is node-local, and volume %s has no node. Give it the node that has its data, or is to have it.",
                    plugin, id);
        }
    }
}
