package berth.api.service;

import berth.model.csi.Feature;
import berth.model.csi.Segments;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageCapacity;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.Page;
import berth.temporal.TemporalCalls;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.inquiry.Inquiries;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.plugin.rules.PluginView;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.WorkflowIds;
import berth.workflows.step.TaskQueues;
import io.temporal.client.WorkflowOptions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plugins, and questions to their controllers. */
public final class Plugins {
    /** Listing a large storage takes longer than any other request. */
    private static final Duration LONGEST_INQUIRY = Duration.ofMinutes(1);

    private final EntityClient entities;
    private final Directory directory;

    Plugins(EntityClient entities, Directory directory) {
        this.entities = entities;
        this.directory = directory;
    }

    public PluginView get(ClusterId cluster, PluginName name) {
        return view(addressed(cluster, name), Liveness.of(entities.client(), cluster));
    }

    public Page<PluginView> list(ClusterId cluster, int limit, @Nullable String after) {
        Liveness liveness = Liveness.of(entities.client(), cluster);
        return entities.list(Attributes.living(PluginWorkflow.TYPE, cluster), PluginState.class, limit, after)
                .map(page -> page.stream()
                        .map(plugin -> view(plugin.state(), liveness))
                        .sorted(Comparator.comparing(PluginView::name))
                        .toList());
    }

    public StorageCapacity capacity(
            ClusterId cluster, PluginName name, Map<String, String> parameters, Segments topology) {
        PluginState plugin = addressed(cluster, name);
        if (!topology.values().isEmpty()) {
            plugin.info().require(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS, name, "honour topology");
        }
        PluginRef subject = subject(plugin, Feature.GET_CAPACITY, "tell its capacity");
        return inquire(
                entities,
                Inquiries.Room.class,
                subject,
                room -> room.ask(new StorageActivities.CapacityQuestion(subject, parameters, topology)));
    }

    /** The driver's volumes that berth does not know, in the order of their IDs. A token is the last ID of its page. */
    public Page<ForeignVolume> foreignVolumes(ClusterId cluster, PluginName name, int limit, @Nullable String after) {
        PluginRef subject = subject(addressed(cluster, name), Feature.LIST_VOLUMES, "list its volumes");
        List<ForeignVolume> found = inquire(
                entities,
                Inquiries.Foreign.class,
                subject,
                foreign -> foreign.ask(new StorageActivities.ForeignQuestion(subject, limit + 1, after)));
        return found.size() <= limit
                ? new Page<>(found, null)
                : new Page<>(
                        found.subList(0, limit),
                        found.get(limit - 1).externalId().value());
    }

    static <W, R> R inquire(EntityClient entities, Class<W> type, PluginRef subject, Function<W, R> question) {
        WorkflowOptions options = EntityClient.options(
                        subject.cluster(), WorkflowIds.inquiry(subject.cluster()), subject.plugin())
                .setWorkflowExecutionTimeout(subject.rpcTimeout().plusSeconds(1))
                .build();
        return TemporalCalls.within(
                subject.rpcTimeout(), () -> question.apply(entities.client().newWorkflowStub(type, options)));
    }

    private PluginRef subject(PluginState plugin, Feature needed, String purpose) {
        plugin.info().require(needed, plugin.name(), purpose);
        if (!plugin.info().known()
                || !Liveness.of(entities.client(), plugin.cluster())
                        .alive(TaskQueues.controller(plugin.cluster(), plugin.name()))) {
            throw ProblemCode.UNAVAILABLE.refusal(
                    "No cluster worker serves the controller of plugin %s. Start one with --controller %s=ENDPOINT.",
                    plugin.name(), plugin.name());
        }
        return new PluginRef(
                plugin.cluster(),
                plugin.name(),
                needed == Feature.LIST_VOLUMES ? LONGEST_INQUIRY : TemporalCalls.DEADLINE);
    }

    private PluginState addressed(ClusterId cluster, PluginName name) {
        return Directory.inPath(ProblemCode.UNKNOWN_PLUGIN, () -> directory.plugin(cluster, name));
    }

    private static PluginView view(PluginState plugin, Liveness liveness) {
        return plugin.view(
                worker -> liveness.alive(TaskQueues.controller(plugin.cluster(), plugin.name()), worker),
                node -> liveness.alive(TaskQueues.host(plugin.cluster(), node)));
    }
}
