package berth.model.spec;

import berth.model.Ordered;
import berth.model.csi.AccessType;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.model.secret.Credentials;
import berth.model.secret.Sealed;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The fields that a class and a volume's PUT have in common, with secrets sealed. One that was left out is absent,
 * empty or 0.
 */
public record VolumeFields(
        @Nullable PluginName plugin,
        Map<String, String> context,
        Map<String, String> parameters,
        Map<String, String> mutableParameters,
        List<Capability> capabilities,
        MountOptions mount,
        Capacity capacity,
        TopologyRequest topology,
        @Nullable NodeId node,
        @Nullable TopDirectory ownership,
        Credentials credentials,
        Map<String, String> labels,
        @Nullable Boolean isProtected,
        @Nullable AutoGrow autoGrow) {
    public VolumeFields {
        context = Ordered.copy(context);
        parameters = Ordered.copy(parameters);
        mutableParameters = Ordered.copy(mutableParameters);
        capabilities = List.copyOf(capabilities);
        labels = Ordered.copy(labels);
    }

    /**
     * What stands in for the class when a PUT is repeated, since a class is copied only once. It leaves out what a
     * PUT keeps when omitted, so that it undoes no change that has been made since it was read.
     */
    public static VolumeFields copiedInto(VolumeSpec volume) {
        Map<String, Sealed> masked = new TreeMap<>(volume.credentials().inline());
        masked.replaceAll((key, value) -> Sealed.MASKED);
        return new VolumeFields(
                volume.plugin(),
                volume.context(),
                volume.parameters(),
                Map.of(),
                volume.capabilities(),
                MountOptions.NONE,
                volume.capacity(),
                volume.topology(),
                null,
                volume.ownership(),
                new Credentials(null, volume.credentials().refs(), masked),
                volume.labels(),
                null,
                null);
    }

    /** Maps and objects merge by key, and a list replaces that of the defaults. With {@code ownFlags} an empty one does too. */
    public VolumeFields over(VolumeFields defaults, boolean ownFlags) {
        List<Capability> uses = capabilities.isEmpty() ? defaults.capabilities : capabilities;
        List<Segments> required = topology.required().isEmpty() ? defaults.topology.required() : topology.required();
        return new VolumeFields(
                plugin == null ? defaults.plugin : plugin,
                merged(context, defaults.context),
                merged(parameters, defaults.parameters),
                merged(mutableParameters, defaults.mutableParameters),
                uses,
                new MountOptions(
                        mount.fsType().isEmpty() ? defaults.mount.fsType() : mount.fsType(),
                        ownFlags ? mount.flags() : defaults.mount.flags(),
                        mount.group().isEmpty() ? defaults.mount.group() : mount.group()),
                capacity.over(defaults.capacity),
                new TopologyRequest(
                        required,
                        topology.preferred().isEmpty()
                                ? defaults.topology.preferred().stream()
                                        .filter(each -> required.isEmpty() || required.contains(each))
                                        .toList()
                                : topology.preferred()),
                node == null ? defaults.node : node,
                ownership != null ? ownership.over(defaults.ownership) : onlyBlock(uses) ? null : defaults.ownership,
                new Credentials(
                        credentials.ref() == null ? defaults.credentials.ref() : credentials.ref(),
                        merged(credentials.refs(), defaults.credentials.refs()),
                        merged(credentials.inline(), defaults.credentials.inline())),
                merged(labels, defaults.labels),
                isProtected == null ? defaults.isProtected : isProtected,
                autoGrow == null ? defaults.autoGrow : autoGrow);
    }

    public VolumeFields withSecrets(MountOptions options, Credentials secrets) {
        return new VolumeFields(
                plugin,
                context,
                parameters,
                mutableParameters,
                capabilities,
                options,
                capacity,
                topology,
                node,
                ownership,
                secrets,
                labels,
                isProtected,
                autoGrow);
    }

    public VolumeFields resealed(UnaryOperator<Sealed> reseal) {
        return withSecrets(mount.resealed(reseal), credentials.resealed(reseal));
    }

    public List<Sealed> sealedValues() {
        return mount.sealedValues(credentials);
    }

    public void requireOwnable() {
        if (ownership != null && !ownership.isEmpty() && onlyBlock(capabilities)) {
            throw ProblemCode.MISSING_CAPABILITY.refusal(
                    "ownership is for a file system's top directory, and a block volume has none. Leave it out.");
        }
    }

    private static boolean onlyBlock(List<Capability> uses) {
        return !uses.isEmpty() && uses.stream().allMatch(each -> each.accessType() == AccessType.BLOCK);
    }

    private static <V> Map<String, V> merged(Map<String, V> own, Map<String, V> defaults) {
        Map<String, V> all = new TreeMap<>(defaults);
        all.putAll(own);
        return all;
    }
}
