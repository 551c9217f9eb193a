package berth.api.answers;

import berth.api.json.Doc;
import berth.model.csi.AccessMode;
import berth.model.csi.AccessType;
import berth.model.csi.Capability;
import org.jspecify.annotations.Nullable;

/** One way to use a volume, in requests and answers. */
public record CapabilityJson(
        AccessMode accessMode,
        @Doc("By default mount.") @Nullable AccessType accessType) {

    static CapabilityJson of(Capability capability) {
        return new CapabilityJson(capability.accessMode(), capability.accessType());
    }

    public Capability toCapability() {
        return new Capability(accessMode, accessType == null ? AccessType.MOUNT : accessType);
    }
}
