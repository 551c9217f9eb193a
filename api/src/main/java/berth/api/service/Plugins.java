package berth.api.service;

import berth.core.ProblemCode;
import berth.core.csi.Feature;
import berth.core.csi.Segments;
import berth.core.id.ClusterId;
import berth.core.id.PluginName;
import berth.core.plugin.PluginState;
import berth.core.step.Queues;
import berth.core.view.ForeignVolume;
import berth.core.view.PluginView;
import berth.core.view.StorageCapacity;
import berth.workflows.api.Attributes;
import berth.workflows.api.Entities;
import berth.workflows.api.Inquiries;
import berth.workflows.api.Liveness;
import berth.workflows.api.Page;
import berth.workflows.api.PluginWorkflow;
import berth.workflows.api.Rpcs;
import berth.workflows.api.WorkflowIds;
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

    private final Entities entities;
    private final Directory directory;

    Plugins(Entities entities, Directory directory) {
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
        Inquiries.Subject subject = subject(plugin, Feature.GET_CAPACITY, "tell its capacity");
        return inquire(
                entities,
                Inquiries.Room.class,
                subject,
                room -> room.ask(new Inquiries.CapacityQuestion(subject, parameters, topology)));
    }

    /** The driver's volumes that berth does not know, in the order of their IDs. A token is the last ID of its page. */
    public Page<ForeignVolume> foreignVolumes(ClusterId cluster, PluginName name, int limit, @Nullable String after) {
        Inquiries.Subject subject = subject(addressed(cluster, name), Feature.LIST_VOLUMES, "list its volumes");
        List<ForeignVolume> found = inquire(
                entities,
                Inquiries.Foreign.class,
                subject,
                foreign -> foreign.ask(new Inquiries.ForeignQuestion(subject, limit + 1, after)));
        return found.size() <= limit
                ? new Page<>(found, null)
                : new Page<>(
                        found.subList(0, limit),
                        found.get(limit - 1).externalId().value());
    }

    static <W, R> R inquire(Entities entities, Class<W> type, Inquiries.Subject subject, Function<W, R> question) {
        WorkflowOptions options = Entities.options(
                        subject.cluster(), WorkflowIds.inquiry(subject.cluster()), subject.plugin())
                .setWorkflowExecutionTimeout(subject.rpcTimeout().plusSeconds(1))
                .build();
        return Rpcs.within(
                subject.rpcTimeout(), () -> question.apply(entities.client().newWorkflowStub(type, options)));
    }

    private Inquiries.Subject subject(PluginState plugin, Feature needed, String purpose) {
        plugin.info().require(needed, plugin.name(), purpose);
        if (!plugin.info().known()
                || !Liveness.of(entities.client(), plugin.cluster())
                        .alive(Queues.controller(plugin.cluster(), plugin.name()))) {
            throw ProblemCode.UNAVAILABLE.refusal(
                    "No cluster worker serves the controller of plugin %s. Start one with --controller %s=ENDPOINT.",
                    plugin.name(), plugin.name());
        }
        return new Inquiries.Subject(
                plugin.cluster(), plugin.name(), needed == Feature.LIST_VOLUMES ? LONGEST_INQUIRY : Rpcs.DEADLINE);
    }

    private PluginState addressed(ClusterId cluster, PluginName name) {
        return Directory.inPath(ProblemCode.UNKNOWN_PLUGIN, () -> directory.plugin(cluster, name));
    }

    private static PluginView view(PluginState plugin, Liveness liveness) {
        return plugin.view(
                worker -> liveness.alive(Queues.controller(plugin.cluster(), plugin.name()), worker),
                node -> liveness.alive(Queues.host(plugin.cluster(), node)));
    }
}
