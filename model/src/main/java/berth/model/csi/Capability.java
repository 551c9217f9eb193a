package berth.model.csi;

import berth.model.text.Kebab;

/** One way in which a volume may be used. */
public record Capability(AccessMode accessMode, AccessType accessType) {
    public static final Capability DEFAULT = new Capability(AccessMode.SINGLE_NODE_WRITER, AccessType.MOUNT);

    @Override
    public String toString() {
        return Kebab.of(accessMode) + " " + Kebab.of(accessType);
    }
}
