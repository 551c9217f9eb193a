package berth.api.service.cluster;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.model.csi.Feature;
import berth.model.csi.Segments;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.model.report.ForeignSnapshot;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageCapacity;
import berth.model.secret.Credentials;
import berth.model.spec.PluginSettings;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.Page;
import berth.temporal.TemporalCalls;
import berth.temporal.UpdateSender;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.inquiry.Inquiries;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.plugin.rules.PluginView;
import berth.workflows.protocol.Attributes;
import berth.workflows.step.TaskQueues;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Plugins, their settings, and questions to their controllers. */
public final class PluginOperations {
    /** Listing a large storage takes longer than any other request. */
    private static final Duration LONGEST_INQUIRY = Duration.ofMinutes(1);

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final WorkflowWaiter waiter;

    public PluginOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender, WorkflowWaiter waiter) {
        this.sender = sender;
        this.waiter = waiter;
        this.entities = entities;
        this.lookup = lookup;
    }

    public PluginView get(ClusterId cluster, PluginName name) {
        return view(namedInPath(cluster, name), entities.liveness(cluster));
    }

    public Page<PluginView> list(ClusterId cluster, int limit, @Nullable String after) {
        Liveness liveness = entities.liveness(cluster);
        return entities.list(Attributes.living(PluginWorkflow.TYPE, cluster), PluginState.class, limit, after)
                .map(page -> page.stream()
                        .map(plugin -> view(plugin.state(), liveness))
                        .sorted(Comparator.comparing(PluginView::name))
                        .toList());
    }

    public PluginSettings settings(ClusterId cluster, PluginName name) {
        return namedInPath(cluster, name).info().settingsOrDefaults();
    }

    /** It is finished once the attached volumes have been told. */
    public CompletableFuture<ChangeResult<PluginSettings>> configure(
            ChangeContext change, PluginName name, PluginSettings settings) {
        return sender.submit(change, ChangeTarget.of(WorkflowIds.plugin(change.cluster(), name)), () -> {
            namedInPath(change.cluster(), name);
            store(change.cluster(), name, settings, change.stamp());
            return waiter.until(
                    WorkflowIds.plugin(change.cluster(), name),
                    PluginState.class,
                    change.waitLeft(),
                    read -> new ChangeResult<>(
                            settings,
                            read.filter(found -> !found.state().announcing()).isPresent()));
        });
    }

    /** Starts the plugin's workflow if no worker has. */
    public void store(ClusterId cluster, PluginName name, PluginSettings settings, Stamp stamp) {
        String workflowId = WorkflowIds.plugin(cluster, name);
        entities.ensureRunning(
                PluginWorkflow.TYPE, workflowId, PluginState.class, new PluginState(cluster, name), name);
        if (!sender.command(
                workflowId,
                () -> entities.running(PluginWorkflow.class, workflowId).configure(settings, stamp))) {
            throw UpdateSender.stale(workflowId);
        }
        lookup.forgetPlugin(cluster, name);
    }

    public StorageCapacity capacity(
            ClusterId cluster, PluginName name, Map<String, String> parameters, Segments topology) {
        PluginState plugin = namedInPath(cluster, name);
        if (!topology.values().isEmpty()) {
            plugin.info().require(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS, name, "honour topology");
        }
        PluginRef subject = subject(plugin, Feature.GET_CAPACITY, "tell its capacity");
        return lookup.inquire(
                Inquiries.Room.class,
                subject,
                room -> room.ask(new StorageActivities.CapacityQuestion(subject, parameters, topology)));
    }

    /** The driver's volumes that berth does not know, in the order of their IDs. A token is the last ID of its page. */
    public Page<ForeignVolume> foreignVolumes(ClusterId cluster, PluginName name, int limit, @Nullable String after) {
        PluginRef subject = subject(namedInPath(cluster, name), Feature.LIST_VOLUMES, "list its volumes");
        List<ForeignVolume> found = lookup.inquire(
                Inquiries.Foreign.class,
                subject,
                foreign -> foreign.ask(new StorageActivities.ForeignQuestion(subject, limit + 1, after)));
        return found.size() <= limit
                ? new Page<>(found, null)
                : new Page<>(
                        found.subList(0, limit),
                        found.get(limit - 1).externalId().value());
    }

    /** The same for snapshots. */
    public Page<ForeignSnapshot> foreignSnapshots(
            ClusterId cluster, PluginName name, Credentials credentials, int limit, @Nullable String after) {
        PluginRef subject = subject(namedInPath(cluster, name), Feature.LIST_SNAPSHOTS, "list its snapshots");
        List<ForeignSnapshot> found = lookup.inquire(
                Inquiries.Snapshots.class,
                subject,
                foreign -> foreign.ask(
                        new StorageActivities.SnapshotQuestion(subject, credentials, null, limit + 1, after)));
        return found.size() <= limit
                ? new Page<>(found, null)
                : new Page<>(
                        found.subList(0, limit),
                        found.get(limit - 1).externalId().value());
    }

    private PluginRef subject(PluginState plugin, Feature needed, String purpose) {
        plugin.info().require(needed, plugin.name(), purpose);
        if (plugin.info().settingsOrDefaults().nodeLocal()) {
            throw ProblemCode.MISSING_CAPABILITY.refusal(
                    "Plugin %s is node-local, so it has no one controller to %s. Look on its hosts.",
                    plugin.name(), purpose);
        }
        if (!plugin.info().known()
                || !entities.liveness(plugin.cluster()).alive(TaskQueues.controller(plugin.cluster(), plugin.name()))) {
            throw ProblemCode.UNAVAILABLE.refusal(
                    "No cluster worker serves the controller of plugin %s. Start one with --controller %s=ENDPOINT.",
                    plugin.name(), plugin.name());
        }
        return new PluginRef(
                plugin.cluster(),
                plugin.name(),
                needed == Feature.GET_CAPACITY ? TemporalCalls.DEADLINE : LONGEST_INQUIRY);
    }

    private PluginState namedInPath(ClusterId cluster, PluginName name) {
        return EntityLookup.inPath(ProblemCode.UNKNOWN_PLUGIN, () -> lookup.plugin(cluster, name));
    }

    public static PluginView view(PluginState plugin, Liveness liveness) {
        return plugin.view(
                worker -> liveness.alive(TaskQueues.controller(plugin.cluster(), plugin.name()), worker),
                node -> liveness.alive(TaskQueues.host(plugin.cluster(), node)));
    }
}
