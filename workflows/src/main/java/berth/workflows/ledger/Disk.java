package berth.workflows.ledger;

import berth.model.Ordered;
import berth.model.csi.Segments;
import berth.model.id.ExternalVolumeId;
import java.util.List;
import java.util.Map;

/** What a volume's record says of the storage behind it. A revert exchanges this between two volumes. */
public record Disk(
        ExternalVolumeId externalId,
        long capacityBytes,
        Map<String, String> context,
        List<Segments> topology,
        boolean fileSystemLags) {
    public Disk {
        context = Ordered.copy(context);
    }
}
