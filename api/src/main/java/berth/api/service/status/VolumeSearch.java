package berth.api.service.status;

import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.model.rest.cluster.StatusJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.SearchJson;
import berth.model.text.Kebab;
import berth.workflows.entity.Phase;
import berth.workflows.volume.view.AttachmentView;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A search of a cluster's volumes. All of its parts must match; {@code text} may be in the ID or in a label. */
public record VolumeSearch(
        String text,
        Map<String, String> labels,
        @Nullable NodeId node,
        @Nullable PluginName plugin,
        @Nullable Standing state) {
    /** A volume's own states, and those that it has by its attachments and problems. */
    public enum Standing {
        CREATING,
        READY,
        DELETING,
        ATTACHED,
        DETACHED,
        TROUBLED
    }

    /** Whether all that can match is in the survey, so that no list of all volumes is needed. */
    boolean withinSurvey() {
        return node != null || (state != null && state != Standing.READY && state != Standing.DETACHED);
    }

    /** What the survey has of a volume is newer than {@code index}. */
    List<SearchJson.Match> run(List<Surveyor.Indexed> index, Troubles troubles) {
        Map<VolumeId, Surveyor.Indexed> volumes = new TreeMap<>();
        Map<VolumeId, List<AttachmentView>> attachments = new HashMap<>();
        index.forEach(volume -> volumes.put(volume.id(), volume));
        for (Survey.Busy busy : troubles.survey().volumes()) {
            volumes.put(busy.view().id(), Surveyor.Indexed.of(busy.view()));
            attachments.put(busy.view().id(), busy.view().attachments());
        }
        Set<String> troubled = troubles.all().stream()
                .filter(each -> each.about().equals("volume"))
                .map(StatusJson.Trouble::name)
                .collect(Collectors.toSet());
        Map<VolumeId, UsageReading> usage = troubles.survey().mountedUsage();
        return volumes.values().stream()
                .filter(volume -> volume.state() != Phase.DELETED)
                .map(volume -> new SearchJson.Match(
                        volume.id().value(),
                        volume.plugin().value(),
                        Kebab.of(volume.state()),
                        volume.capacityBytes() == 0 ? null : volume.capacityBytes(),
                        Optional.ofNullable(usage.get(volume.id()))
                                .map(reading -> (int) reading.bytes().percentUsed())
                                .orElse(null),
                        volume.labels(),
                        attachments.getOrDefault(volume.id(), List.of()).stream()
                                .map(each -> new SearchJson.Use(
                                        each.name().value(), each.spec().node().value(), Kebab.of(each.state())))
                                .toList(),
                        troubled.contains(volume.id().value())))
                .filter(this::matches)
                .toList();
    }

    private boolean matches(SearchJson.Match volume) {
        String wanted = text.strip().toLowerCase(Locale.ROOT);
        return Stream.concat(
                                Stream.of(volume.id()),
                                volume.labels().entrySet().stream()
                                        .map(label -> label.getKey() + "=" + label.getValue()))
                        .anyMatch(each -> each.toLowerCase(Locale.ROOT).contains(wanted))
                && volume.labels().entrySet().containsAll(labels.entrySet())
                && (node == null
                        || volume.attachments().stream()
                                .anyMatch(each -> each.node().equals(node.value())))
                && (plugin == null || volume.plugin().equals(plugin.value()))
                && (state == null || stands(volume, state));
    }

    private static boolean stands(SearchJson.Match volume, Standing state) {
        return switch (state) {
            case ATTACHED ->
                volume.attachments().stream().anyMatch(each -> each.state().equals(AttachmentJson.ATTACHED));
            case DETACHED ->
                volume.attachments().stream().allMatch(each -> each.state().equals(AttachmentJson.FAILED));
            case TROUBLED -> volume.troubled();
            default -> volume.state().equals(Kebab.of(state));
        };
    }
}
