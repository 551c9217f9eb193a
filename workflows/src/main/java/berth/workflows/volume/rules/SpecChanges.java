package berth.workflows.volume.rules;

import berth.model.csi.Capacity;
import berth.model.csi.Feature;
import berth.model.csi.TopologyRequest;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.secret.Credentials;
import berth.model.secret.MountFlag;
import berth.model.secret.Sealed;
import berth.model.spec.Locality;
import berth.model.spec.MountOptions;
import berth.model.spec.VolumeSpec;
import berth.model.text.Sizes;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ControllerInfo;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.state.StorageState;
import berth.workflows.volume.state.VolumeState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a PUT or DELETE may do to a volume. Every method only checks and computes. */
final class SpecChanges {
    private SpecChanges() {}

    /** Throws {@link Refusal} if the driver is known to lack what a new volume needs. */
    static void requireCreatable(VolumeSpec spec, ControllerInfo controller) {
        PluginName plugin = spec.plugin();
        if (!spec.mutableParameters().isEmpty()) {
            controller.require(Feature.MODIFY_VOLUME, plugin, "take mutableParameters");
        }
        if (spec.externalId() != null) {
            return;
        }
        controller.require(Feature.CREATE_DELETE_VOLUME, plugin, "create a volume; give externalId to register one");
        if (!spec.topology().equals(TopologyRequest.NONE)) {
            controller.require(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS, plugin, "honour topology");
        }
        if (spec.source() != null && spec.source().externalSnapshot() != null) {
            controller.require(Feature.CREATE_DELETE_SNAPSHOT, plugin, "restore a snapshot");
        } else if (spec.source() != null) {
            controller.require(Feature.CLONE_VOLUME, plugin, "clone a volume");
        }
    }

    /** The spec after a repeated PUT. Throws {@link Refusal} for a change that cannot be made. */
    static VolumeSpec apply(VolumeState state, DefineRequest request) {
        VolumeSpec old = state.spec();
        VolumeSpec asked = request.spec();
        ClusterContext context = state.context().merge(request.context());
        ControllerInfo controller = context.controller();
        requireSameIdentity(state, asked);
        MountOptions mount = mergeMount(old.mount(), asked.mount(), request.keepFlags());
        if (!mount.shownFlags().equals(old.mount().shownFlags())
                || !mount.group().equals(old.mount().group())) {
            requireReady(state);
            requireDetached(state, "change its mountFlags or mountGroup");
        }
        Capacity capacity = mergeCapacity(old, asked);
        if (!capacity.equals(old.capacity())) {
            requireResizable(state, capacity, controller);
        }
        Map<String, String> mutable = new TreeMap<>(old.mutableParameters());
        mutable.putAll(asked.mutableParameters());
        if (!mutable.equals(old.mutableParameters())) {
            requireReady(state);
            controller.require(Feature.MODIFY_VOLUME, old.plugin(), "change mutableParameters");
        }
        VolumeSpec merged = old.with(
                        mutable,
                        mount,
                        capacity,
                        mergeSecrets(old.credentials(), asked.credentials(), request.keepSecrets()))
                .amendedBy(asked);
        Sealed.requireNoneMasked(merged.sealedValues());
        if (old.locality() == null && asked.locality() != null) {
            requireReachable(state, asked.locality());
        }
        if (state.storage().exceeds(capacity) || !mutable.equals(old.mutableParameters())) {
            merged.requireHome(state.id(), context.plugin());
        }
        // During a deletion a PUT is still taken if it brings a secret, or repeats a creation that was refused.
        boolean joinsDeletion = !merged.credentials().equals(old.credentials())
                || state.storage().refusalSince(0).isPresent();
        if (!joinsDeletion || state.phase() == Phase.DELETED) {
            state.requireAlive();
        }
        return merged;
    }

    static void requireDeletable(VolumeState state, DeleteRequest request) {
        requireDetached(state, "delete it");
        // Deleting a spare that still has its own disk calls the revert off.
        if (!state.revert().isSpare() || state.revert().given() != null) {
            state.revert().requireNone(state.id(), "delete it");
        }
        ClusterContext context = state.context().merge(request.context());
        if (request.destroy()) {
            state.spec().requireHome(state.id(), context.plugin());
        }
        if (request.destroy() && !request.force()) {
            context.controller()
                    .require(
                            Feature.CREATE_DELETE_VOLUME,
                            state.plugin(),
                            "destroy a volume; delete it without destroy");
        }
    }

    private static void requireSameIdentity(VolumeState state, VolumeSpec asked) {
        VolumeSpec old = state.spec();
        Map<String, Boolean> unchanged = new LinkedHashMap<>();
        unchanged.put("plugin", asked.plugin().equals(old.plugin()));
        unchanged.put(
                "externalId",
                asked.externalId() == null
                        || asked.externalId().equals(state.externalId())
                        || asked.externalId().equals(old.externalId()));
        unchanged.put(
                "name",
                asked.name() == null
                        || state.storage().registered()
                        || asked.name().equals(state.createName()));
        unchanged.put(
                "context",
                asked.context().isEmpty()
                        || asked.context().equals(old.context())
                        || asked.context().equals(state.storage().context()));
        unchanged.put(
                "parameters", asked.parameters().isEmpty() || asked.parameters().equals(old.parameters()));
        unchanged.put("capabilities", Set.copyOf(asked.capabilities()).equals(Set.copyOf(old.capabilities())));
        unchanged.put(
                "fsType",
                asked.mount().fsType().isEmpty()
                        || asked.mount().fsType().equals(old.mount().fsType()));
        unchanged.put(
                "source",
                asked.source() == null
                        || (old.source() != null
                                && asked.source().asGiven().equals(old.source().asGiven())));
        unchanged.put(
                "topology",
                asked.topology().equals(TopologyRequest.NONE)
                        || asked.topology().equals(old.topology()));
        unchanged.put(
                "class",
                asked.className() == null
                        || old.className() == null
                        || asked.className().equals(old.className()));
        unchanged.put(
                "node",
                asked.locality() == null
                        || old.locality() == null
                        || asked.locality().node().equals(old.locality().node()));
        unchanged.forEach((field, same) -> {
            if (!same) {
                throw ProblemCode.VOLUME_CONFLICT.refusal(
                        "Volume %s exists with a different value of %s, which cannot change. Use another ID, or delete it without destroy and register it again.",
                        state.id(), field);
            }
        });
    }

    /** A volume that was made for no node can be told its node later, as when its plugin turns node-local. */
    private static void requireReachable(VolumeState state, Locality locality) {
        requireReady(state);
        if (!locality.isWithin(state.storage().topology())) {
            throw ProblemCode.VOLUME_CONFLICT.refusal(
                    "Volume %s exists and can be reached only from %s, where node %s is not. Give a node there.",
                    state.id(), state.storage().topology(), locality.node());
        }
    }

    static void requireResizable(VolumeState state, Capacity capacity, ControllerInfo controller) {
        StorageState storage = state.storage();
        requireReady(state);
        if (capacity.min() < storage.confirmedCapacity().min()
                || (capacity.max() != 0 && capacity.max() < storage.capacityBytes())) {
            throw ProblemCode.VOLUME_CONFLICT.refusal(
                    "Volume %s has %s and cannot shrink. Ask for a capacity of at least that.",
                    state.id(),
                    Sizes.format(Math.max(
                            storage.capacityBytes(), storage.confirmedCapacity().min())));
        }
        if (!storage.exceeds(capacity)) {
            return;
        }
        // Without a controller that grows volumes, the nodes may do it alone.
        if (!controller.nodesExpand()
                || (controller.mode() == ControllerInfo.Mode.SERVED
                        && !controller.has(Feature.ONLINE)
                        && !controller.has(Feature.OFFLINE))) {
            controller.require(Feature.EXPAND_VOLUME, state.plugin(), "grow a volume");
        }
        state.attachments().stream()
                .filter(each -> controller.growsOnlyOffline() && each.wanted() && each.admitted())
                .findFirst()
                .ifPresent(holder -> {
                    throw ProblemCode.VOLUME_IN_USE.refusal(
                            "Plugin %s grows volumes only OFFLINE, and volume %s is held by %s. Detach it first.",
                            state.plugin(), state.id(), holder);
                });
    }

    /** A create must be repeated with the same arguments, so they cannot change while it is unanswered. */
    private static void requireReady(VolumeState state) {
        state.requireAlive();
        if (state.phase() == Phase.CREATING) {
            throw ProblemCode.VOLUME_NOT_READY.refusal(
                    "Volume %s is still being created with other settings. Change it once it is ready.", state.id());
        }
    }

    static void requireDetached(VolumeState state, String purpose) {
        state.attachments().stream().filter(each -> !each.failed()).findFirst().ifPresent(holder -> {
            throw ProblemCode.VOLUME_IN_USE.refusal(
                    "Volume %s is held by %s. To %s, %s.",
                    state.id(), holder, purpose, holder.leaving() ? "wait for that to detach" : "detach that first");
        });
    }

    /** A volume that grows by itself soon has more than its PUT asks for, which is then no request to shrink. */
    private static Capacity mergeCapacity(VolumeSpec old, VolumeSpec asked) {
        Capacity wanted = asked.capacity();
        boolean outgrown = old.autoGrow() != null
                && wanted.min() < old.capacity().min()
                && (wanted.max() == 0 || wanted.max() >= old.capacity().min());
        return wanted.equals(Capacity.ANY)
                ? old.capacity()
                : outgrown ? new Capacity(old.capacity().min(), wanted.max()) : wanted;
    }

    private static Credentials mergeSecrets(Credentials old, Credentials asked, boolean keep) {
        return new Credentials(
                asked.ref() == null ? old.ref() : asked.ref(),
                asked.refs().isEmpty() ? old.refs() : asked.refs(),
                asked.keeping(old, keep).inline());
    }

    private static MountOptions mergeMount(MountOptions old, MountOptions asked, boolean keep) {
        boolean omitsOnlyCredentials = asked.flags()
                .equals(old.flags().stream()
                        .filter(flag -> flag.sealed() == null)
                        .toList());
        List<MountFlag> flags = keep || omitsOnlyCredentials
                ? old.flags()
                : asked.flags().stream().map(flag -> flag.unmasked(old.flags())).toList();
        return new MountOptions(old.fsType(), flags, asked.group().isEmpty() ? old.group() : asked.group());
    }
}
