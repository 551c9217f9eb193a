package berth.workflows.ledger;

import berth.model.csi.Capability;
import berth.model.id.CsiNodeId;
import org.jspecify.annotations.Nullable;

/**
 * All that the undo on one node will need, frozen before the first call there.
 *
 * @param csiNodeId absent if no controller publishes
 * @param controllerCapability as the controller is told it
 * @param readOnly the controller is asked for read-only access
 */
public record PlacementTerms(
        @Nullable CsiNodeId csiNodeId,
        String dataDir,
        boolean stages,
        Capability controllerCapability,
        boolean readOnly) {}
