package berth.workflows.message;

import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/**
 * A volume's notice that it uses a node. Drains, fences and reboots reach a volume through its claim.
 *
 * @param serial tells the answer to this claim from one to an earlier claim
 * @param seenVersion of the node, so that the node can answer a claim made on stale facts
 */
public record NodeClaim(VolumeId volume, PluginName plugin, long serial, long seenVersion, Slot slot) {
    /** Only a node with an attach limit is told more than NONE. */
    public enum Slot {
        NONE,
        WANTED,
        /** Granted, or taken before the limit was known. */
        @JsonEnumDefaultValue
        HELD
    }

    public NodeClaim granted() {
        return new NodeClaim(volume, plugin, serial, seenVersion, Slot.HELD);
    }
}
