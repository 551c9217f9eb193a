package berth.api.mapping;

import berth.api.service.cluster.ClusterView;
import berth.api.service.cluster.FreezeOperations;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.report.StorageInventory;
import berth.model.rest.cluster.ClusterJson;
import berth.model.rest.cluster.RecoveryJson;
import berth.model.text.Kebab;
import berth.workflows.freeze.rules.FreezeState;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The answers about a cluster's state and its recovery. */
public final class RecoveryAnswers {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./:=@+][\\w./:=@+-]*");

    private RecoveryAnswers() {}

    public static ClusterJson listed(ClusterId cluster, Optional<FreezeState> freeze) {
        return new ClusterJson(
                cluster.value(),
                freeze.isPresent() ? ClusterJson.FROZEN : ClusterJson.READY,
                freeze.map(FreezeState::reason).orElse(null),
                freeze.map(FreezeState::since).orElse(null),
                null,
                null);
    }

    public static ClusterJson cluster(ClusterView cluster) {
        ClusterJson brief = listed(cluster.name(), Optional.ofNullable(cluster.freeze()));
        List<ClusterJson.Conflict> conflicts = cluster.conflicts().entrySet().stream()
                .map(each -> new ClusterJson.Conflict(each.getKey().value(), each.getValue()))
                .toList();
        String reason = Stream.concat(
                        conflicts.stream().limit(1).map(ClusterJson.Conflict::reason),
                        Stream.ofNullable(brief.reason()))
                .collect(Collectors.joining(" "));
        return new ClusterJson(
                brief.name(),
                brief.state(),
                reason.isEmpty() ? null : reason,
                brief.frozenAt(),
                new ClusterJson.Counts(cluster.volumes(), cluster.snapshots(), cluster.nodes()),
                conflicts);
    }

    public static RecoveryJson recovery(FreezeOperations.RecoveryView recovery, String traceUrl) {
        Optional<FreezeState> freeze = Optional.ofNullable(recovery.freeze());
        Stream<String> omitted = freeze
                .filter(last -> last.omitted() > 0)
                .map(last -> last.omitted() + " more entries are only in the volumes' own timelines.")
                .stream();
        Stream<String> unread = recovery.storage().stream()
                .flatMap(each -> each.warnings().stream().map(warning -> "Plugin " + each.plugin() + ": " + warning));
        return new RecoveryJson(
                freeze.map(FreezeState::since).orElse(null),
                freeze.map(FreezeState::causes).orElse(null),
                freeze.map(FreezeState::thawedAt).orElse(null),
                freeze.map(FreezeState::thawedBy).orElse(null),
                freeze.stream()
                        .flatMap(last -> last.reported().stream())
                        .map(NodeId::value)
                        .toList(),
                freeze.stream()
                        .flatMap(last -> last.entries().stream())
                        .map(each -> new RecoveryJson.Entry(
                                Kebab.of(each.kind()),
                                each.node().value(),
                                OptionalFields.text(each.volume()),
                                each.detail()))
                        .toList(),
                recovery.storage().stream()
                        .flatMap(RecoveryAnswers::differences)
                        .toList(),
                Stream.concat(omitted, unread).toList(),
                traceUrl);
    }

    private static Stream<RecoveryJson.Difference> differences(StorageInventory storage) {
        String plugin = storage.plugin().value();
        return Stream.of(
                        storage.volumes().stream()
                                .map(each -> new RecoveryJson.Difference(
                                        "unknown-volume",
                                        plugin,
                                        each.externalId().value(),
                                        "berth volume register NAME --plugin " + plugin
                                                + option(
                                                        "external-id",
                                                        each.externalId().value())
                                                + each.context().entrySet().stream()
                                                        .map(pair -> option(
                                                                "context", pair.getKey() + "=" + pair.getValue()))
                                                        .collect(Collectors.joining()))),
                        storage.snapshots().stream()
                                .map(each -> new RecoveryJson.Difference(
                                        "unknown-snapshot",
                                        plugin,
                                        each.externalId().value(),
                                        "berth snapshot register NAME --plugin " + plugin
                                                + option(
                                                        "external-id",
                                                        each.externalId().value()))),
                        storage.missing().stream()
                                .map(each -> new RecoveryJson.Difference(
                                        "missing-volume", plugin, each.value(), "berth volume delete " + each)),
                        storage.unknownHosts().stream()
                                .map(each -> new RecoveryJson.Difference(
                                        "unknown-host",
                                        plugin,
                                        each.volume().value(),
                                        "Start the node worker of host " + each.csiNodeId()
                                                + ", or detach the volume from it in the storage.")))
                .flatMap(each -> each);
    }

    /** A driver's text stays one word in a shell. */
    private static String option(String name, String value) {
        return " --" + name + "="
                + (PLAIN_WORD.matcher(value).matches() ? value : "'" + value.replace("'", "'\\''") + "'");
    }
}
