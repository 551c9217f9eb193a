package berth.api.service.lookup;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.ScheduleName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.workflows.entity.EarlierExecution;
import berth.workflows.message.WorkflowIds;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.view.AttachmentLinks;
import berth.workflows.volume.view.AttachmentView;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Links to workflows in Temporal's web UI. One that names no run follows its workflow into the later ones. */
public final class TraceLinks {
    private final String base;
    private final Supplier<Duration> retention;

    public TraceLinks(URI temporalUi, String namespace, Supplier<Duration> retention) {
        this.base = temporalUi.toString().replaceAll("/+$", "") + "/namespaces/" + encode(namespace) + "/workflows/";
        this.retention = retention;
    }

    public OfCluster of(ClusterId cluster) {
        return new OfCluster(cluster);
    }

    /** The links of one cluster. */
    public final class OfCluster {
        private final ClusterId cluster;

        private OfCluster(ClusterId cluster) {
            this.cluster = cluster;
        }

        /** Also the link of each of its attachments. */
        public String volume(VolumeId volume, @Nullable EarlierExecution stepsIn) {
            return withSteps(WorkflowIds.volume(cluster, volume), stepsIn);
        }

        public String snapshot(SnapshotName snapshot, @Nullable EarlierExecution stepsIn) {
            return withSteps(WorkflowIds.snapshot(cluster, snapshot), stepsIn);
        }

        /** The workflow that must act before the attachment can go on, if there is one. */
        public @Nullable String awaitedBy(AttachmentView attachment) {
            AttachmentLinks links = attachment.links();
            WaitingFor awaited = attachment.progress().waitingFor();
            return links == null || awaited == null
                    ? null
                    : switch (awaited) {
                        case VOLUME -> volume(attachment.volume(), links.stepsIn());
                        case SLOT, NODE -> node(attachment.spec().node());
                        case CONTROLLER, PLUGIN -> plugin(links.plugin());
                        default -> null;
                    };
        }

        public String node(NodeId node) {
            return latest(WorkflowIds.node(cluster, node));
        }

        public String plugin(PluginName plugin) {
            return latest(WorkflowIds.plugin(cluster, plugin));
        }

        public String owner(OwnerName owner) {
            return latest(WorkflowIds.owner(cluster, owner));
        }

        public String schedule(ScheduleName schedule) {
            return latest(WorkflowIds.schedule(cluster, schedule));
        }

        public String freeze() {
            return latest(WorkflowIds.freeze(cluster));
        }

        public String audit() {
            return latest(WorkflowIds.audit(cluster));
        }
    }

    /** An idle workflow's latest run is empty, so this names the one before, while Temporal keeps that. */
    private String withSteps(String workflowId, @Nullable EarlierExecution run) {
        boolean kept = run != null && run.endedAt().plus(retention.get()).isAfter(Instant.now());
        return latest(workflowId) + (kept ? "/" + requireNonNull(run).runId() + "/history" : "");
    }

    private String latest(String workflowId) {
        return base + encode(workflowId);
    }

    private static String encode(String segment) {
        return URLEncoder.encode(segment, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
