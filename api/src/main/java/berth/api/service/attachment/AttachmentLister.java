package berth.api.service.attachment;

import berth.api.service.lookup.StoredVolumes;
import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.temporal.EntityClient;
import berth.temporal.Page;
import berth.temporal.StoredEntity;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.rules.NodeState;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.progress.WaitingFor;
import berth.workflows.protocol.Attributes;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists attachments from the claims of nodes and owners, so that volumes that are attached nowhere cost nothing. */
final class AttachmentLister {
    /** As many as a page of Temporal's, which allows only a few queries a second. */
    private static final int VOLUMES_PER_QUERY = 500;

    private final EntityClient entities;
    private final ClusterId cluster;
    private final AttachmentOperations.Filter filter;

    AttachmentLister(EntityClient entities, ClusterId cluster, AttachmentOperations.Filter filter) {
        this.entities = entities;
        this.cluster = cluster;
        this.filter = filter;
    }

    /** A token is the volume, name and uid of the last attachment of its page. */
    Page<AttachmentView> page(int limit, @Nullable String after) {
        String[] position = after == null ? new String[] {"", "", ""} : after.split("~", -1);
        if (position.length != 3) {
            throw EntityClient.badToken();
        }
        List<VolumeId> volumes = claimed().stream()
                .filter(volume -> volume.value().compareTo(position[0]) >= 0)
                .toList();
        List<AttachmentView> found = new ArrayList<>();
        int step = filter.state() == null ? Math.min(VOLUMES_PER_QUERY, 2 * limit + 50) : VOLUMES_PER_QUERY;
        for (int from = 0; from < volumes.size() && found.size() <= limit; from += step) {
            read(volumes.subList(from, Math.min(volumes.size(), from + step))).stream()
                    .flatMap(volume -> volume.attachments().stream().map(each -> shown(volume, each)))
                    .filter(each -> filter.matches(each) && Arrays.compare(position(each), position) > 0)
                    .sorted(Comparator.comparing(AttachmentLister::position, Arrays::compare))
                    .forEach(found::add);
        }
        return found.size() <= limit
                ? new Page<>(found, null)
                : new Page<>(found.subList(0, limit), String.join("~", position(found.get(limit - 1))));
    }

    private SortedSet<VolumeId> claimed() {
        if (filter.owner() != null) {
            return entities.living(WorkflowIds.owner(cluster, filter.owner()), OwnerState.class).stream()
                    .flatMap(owner -> owner.state().view().attachments().stream())
                    .map(OwnerClaim::volume)
                    .collect(Collectors.toCollection(TreeSet::new));
        }
        List<NodeState> nodes = filter.node() == null
                ? entities.nodes(cluster)
                : entities
                        .living(WorkflowIds.node(cluster, filter.node()), NodeState.class)
                        .map(StoredEntity::state)
                        .stream()
                        .toList();
        return nodes.stream()
                .flatMap(node -> node.claims().stream())
                .map(NodeClaim::volume)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private List<VolumeView> read(List<VolumeId> volumes) {
        String ids = volumes.stream()
                .map(volume -> "'" + WorkflowIds.volume(cluster, volume) + "'")
                .collect(Collectors.joining(", "));
        return StoredVolumes.views(
                entities,
                entities.all(
                        Attributes.living(VolumeWorkflow.TYPE, cluster) + " AND WorkflowId IN (" + ids + ")",
                        VolumeState.class));
    }

    /** If the volume waits for an operator, as a terminated one does, its unfinished attachments show why. */
    private static AttachmentView shown(VolumeView volume, AttachmentView attachment) {
        boolean unfinished = attachment.state() == AttachmentView.State.ATTACHING
                || attachment.state() == AttachmentView.State.DETACHING;
        return unfinished && volume.progress().waitingFor() == WaitingFor.OPERATOR
                ? attachment.as(attachment.state(), volume.progress(), attachment.since())
                : attachment;
    }

    private static String[] position(AttachmentView attachment) {
        return new String[] {attachment.volume().value(), attachment.name().value(), attachment.uid()};
    }
}
