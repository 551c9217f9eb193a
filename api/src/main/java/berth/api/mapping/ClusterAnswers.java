package berth.api.mapping;

import static berth.api.mapping.OptionalFields.error;
import static berth.api.mapping.OptionalFields.ifPresent;
import static berth.api.mapping.OptionalFields.text;
import static berth.api.mapping.OptionalFields.unlessZero;

import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.report.AuditReport;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageCapacity;
import berth.model.rest.cluster.AuditJson;
import berth.model.rest.cluster.CapacityJson;
import berth.model.rest.cluster.ForeignVolumeJson;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.cluster.OwnerJson;
import berth.model.rest.cluster.PluginJson;
import berth.model.text.Durations;
import berth.model.text.Kebab;
import berth.workflows.info.NodePlugin;
import berth.workflows.node.rules.NodeView;
import berth.workflows.owner.rules.OwnerView;
import berth.workflows.plugin.rules.PluginView;
import berth.workflows.progress.Progress;
import java.util.List;

/** The answers about a cluster and its nodes, plugins and owners. */
public final class ClusterAnswers {
    private ClusterAnswers() {}

    public static NodeJson node(NodeView node, String traceUrl) {
        Progress progress = node.progress();
        return new NodeJson(
                node.name().value(),
                Kebab.of(node.state()),
                node.plugins().entrySet().stream()
                        .map(each -> nodePlugin(each.getKey(), each.getValue()))
                        .toList(),
                node.volumes().stream().map(VolumeId::value).toList(),
                ifPresent(progress.waitingFor(), Kebab::of),
                progress.reason(),
                error(progress.lastError()),
                node.warnings(),
                traceUrl);
    }

    public static PluginJson plugin(PluginView plugin, String traceUrl) {
        return new PluginJson(
                plugin.name().value(),
                plugin.driver(),
                plugin.version(),
                ifPresent(plugin.controller(), ClusterAnswers::controller),
                new PluginJson.Nodes(plugin.healthyNodes(), plugin.totalNodes()),
                plugin.reason(),
                traceUrl);
    }

    public static CapacityJson capacity(StorageCapacity storage) {
        return new CapacityJson(storage.availableBytes(), storage.maximumVolumeBytes(), storage.minimumVolumeBytes());
    }

    public static ForeignVolumeJson foreignVolume(ForeignVolume volume) {
        return new ForeignVolumeJson(volume.externalId().value(), unlessZero(volume.capacityBytes()), volume.context());
    }

    public static OwnerJson owner(OwnerView owner, String traceUrl) {
        List<OwnerJson.Claim> claims = owner.attachments().stream()
                .map(each -> new OwnerJson.Claim(
                        each.volume().value(), each.name().value(), each.node().value()))
                .toList();
        return new OwnerJson(
                owner.name().value(),
                Kebab.of(owner.state()),
                ifPresent(owner.lease(), Durations::format),
                owner.expiresAt(),
                claims,
                owner.reason(),
                traceUrl);
    }

    public static AuditJson audit(AuditReport report, String traceUrl) {
        List<AuditJson.Finding> findings = report.findings().stream()
                .map(each -> new AuditJson.Finding(
                        Kebab.of(each.kind()), each.volume().value(), text(each.csiNodeId()), each.repaired()))
                .toList();
        return new AuditJson(
                findings, report.compared().stream().map(PluginName::value).toList(), report.warnings(), traceUrl);
    }

    private static NodeJson.Plugin nodePlugin(PluginName name, NodePlugin plugin) {
        return new NodeJson.Plugin(
                name.value(),
                plugin.health().healthy(),
                plugin.health().message(),
                ifPresent(plugin.identity(), identity -> identity.csiNodeId().value()),
                unlessZero(plugin.maxVolumes()),
                ifPresent(plugin.identity(), identity -> identity.topology().values()));
    }

    private static PluginJson.Controller controller(PluginView.Controller controller) {
        return new PluginJson.Controller(
                controller.healthy(),
                controller.capabilities().stream().sorted().toList(),
                controller.message());
    }
}
