package berth.api.mapping;

import static berth.api.mapping.OptionalFields.error;
import static berth.api.mapping.OptionalFields.ifPresent;
import static berth.api.mapping.OptionalFields.text;
import static berth.api.mapping.OptionalFields.unlessEmpty;
import static berth.api.mapping.OptionalFields.unlessZero;

import berth.api.service.lookup.TraceLinks;
import berth.model.csi.Capability;
import berth.model.csi.Capacity;
import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.id.AttachmentName;
import berth.model.report.TimelineEntry;
import berth.model.report.VolumeStats;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.CapabilityJson;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.ConditionJson;
import berth.model.rest.volume.EventJson;
import berth.model.rest.volume.OwnershipJson;
import berth.model.rest.volume.SnapshotJson;
import berth.model.rest.volume.SourceJson;
import berth.model.rest.volume.StatsJson;
import berth.model.rest.volume.TopologyJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import berth.model.secret.Credentials;
import berth.model.spec.AttachmentSpec;
import berth.model.spec.Source;
import berth.model.spec.TopDirectory;
import berth.model.spec.VolumeFields;
import berth.model.spec.VolumeSpec;
import berth.model.text.Durations;
import berth.model.text.Kebab;
import berth.model.text.MountFlags;
import berth.workflows.ledger.SavedClass;
import berth.workflows.progress.Progress;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.view.AttachmentLinks;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.MountCondition;
import berth.workflows.volume.view.VolumeView;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The answers about volumes, attachments, snapshots and classes. */
public final class VolumeAnswers {
    private VolumeAnswers() {}

    public static VolumeJson volume(VolumeView volume, TraceLinks.OfCluster links) {
        VolumeSpec spec = volume.spec();
        Progress progress = volume.progress();

        return new VolumeJson(
                volume.id().value(),
                volume.uid(),
                spec.plugin().value(),
                text(spec.className()),
                text(volume.externalId()),
                volume.name(),
                Kebab.of(volume.state()),
                unlessZero(volume.capacityBytes()),
                new VolumeJson.Range(
                        unlessZero(spec.capacity().min()),
                        unlessZero(spec.capacity().max())),
                capabilities(spec.capabilities()),
                unlessEmpty(spec.mount().fsType()),
                spec.mount().shownFlags(),
                unlessEmpty(spec.mount().group()),
                volume.context(),
                spec.parameters(),
                spec.mutableParameters(),
                ifPresent(spec.source(), source -> source(source.asGiven())),
                topology(spec.topology()),
                segments(volume.accessibleTopology()),
                ifPresent(spec.locality(), made -> made.node().value()),
                ownership(spec.ownership()),
                spec.credentials().ref(),
                unlessEmpty(spec.credentials().refs()),
                masked(spec.credentials()),
                spec.labels(),
                volume.isProtected(),
                condition(volume.condition().orElse(null)),
                UpkeepMapping.autoGrow(spec.autoGrow()),
                text(volume.replaced()),
                volume.attachments().stream()
                        .map(each -> attachment(each, links))
                        .toList(),
                progress.step(),
                attempts(progress),
                ifPresent(progress.waitingFor(), Kebab::of),
                progress.reason(),
                error(progress.lastError()),
                progress.nextRetryAt(),
                volume.warnings(),
                links.volume(volume.id(), volume.stepsIn()));
    }

    public static ClassJson volumeClass(SavedClass saved) {
        VolumeFields fields = saved.fields();
        Capacity capacity = fields.capacity();
        return new ClassJson(
                saved.name().value(),
                text(fields.plugin()),
                unlessEmpty(fields.context()),
                unlessEmpty(fields.parameters()),
                unlessEmpty(fields.mutableParameters()),
                fields.capabilities().isEmpty() ? null : capabilities(fields.capabilities()),
                unlessEmpty(fields.mount().fsType()),
                fields.mount().flags().isEmpty() ? null : fields.mount().shownFlags(),
                unlessEmpty(fields.mount().group()),
                capacity.equals(Capacity.ANY)
                        ? null
                        : new VolumeBody.Range(unlessZero(capacity.min()), unlessZero(capacity.max())),
                topology(fields.topology()),
                text(fields.node()),
                ownership(fields.ownership()),
                fields.credentials().ref(),
                unlessEmpty(fields.credentials().refs()),
                unlessEmpty(masked(fields.credentials())),
                unlessEmpty(fields.labels()),
                fields.isProtected(),
                UpkeepMapping.autoGrow(fields.autoGrow()));
    }

    public static AttachmentJson attachment(AttachmentView attachment, TraceLinks.OfCluster links) {
        Optional<AttachmentLinks> linked = Optional.ofNullable(attachment.links());
        AttachmentSpec spec = attachment.spec();
        Progress progress = attachment.progress();
        return new AttachmentJson(
                attachment.name().value(),
                attachment.uid(),
                attachment.volume().value(),
                spec.node().value(),
                spec.readOnly(),
                text(spec.owner()),
                Kebab.of(spec.capability().accessMode()),
                Kebab.of(spec.capability().accessType()),
                spec.queue(),
                ifPresent(spec.timeout(), Durations::format),
                Kebab.of(attachment.state()),
                attachment.since(),
                attachment.path(),
                condition(attachment.condition()),
                attachment.restoredAt(),
                progress.step(),
                attempts(progress),
                ifPresent(progress.waitingFor(), Kebab::of),
                progress.reason(),
                linked.map(AttachmentLinks::queuedBehind)
                        .map(AttachmentName::value)
                        .orElse(null),
                links.awaitedBy(attachment),
                error(progress.lastError()),
                progress.nextRetryAt(),
                attachment.warnings(),
                links.volume(
                        attachment.volume(),
                        linked.map(AttachmentLinks::stepsIn).orElse(null)));
    }

    public static SnapshotJson snapshot(SnapshotView snapshot, TraceLinks.OfCluster links) {
        Progress progress = snapshot.progress();
        return new SnapshotJson(
                snapshot.name().value(),
                Objects.toString(snapshot.volume(), ""),
                text(snapshot.schedule()),
                snapshot.plugin().value(),
                text(snapshot.home()),
                text(snapshot.externalId()),
                Kebab.of(snapshot.state()),
                unlessZero(snapshot.sizeBytes()),
                snapshot.createdAt(),
                progress.step(),
                attempts(progress),
                ifPresent(progress.waitingFor(), Kebab::of),
                progress.reason(),
                error(progress.lastError()),
                progress.nextRetryAt(),
                links.snapshot(snapshot.name(), snapshot.stepsIn()));
    }

    public static StatsJson stats(VolumeStats stats) {
        return new StatsJson(
                stats.node().value(),
                ifPresent(stats.bytes(), VolumeStats.Usage::total),
                ifPresent(stats.bytes(), VolumeStats.Usage::used),
                ifPresent(stats.bytes(), VolumeStats.Usage::available),
                ifPresent(stats.inodes(), VolumeStats.Usage::total),
                ifPresent(stats.inodes(), VolumeStats.Usage::used),
                ifPresent(stats.condition(), found -> new StatsJson.Condition(found.abnormal(), found.message())),
                stats.error());
    }

    public static EventJson event(TimelineEntry entry) {
        return new EventJson(
                entry.at(), entry.what(), text(entry.node()), entry.durationMs(), error(entry.error()), entry.by());
    }

    private static @Nullable ConditionJson condition(@Nullable MountCondition condition) {
        return ifPresent(condition, found -> new ConditionJson(true, found.message(), found.since()));
    }

    private static SourceJson source(Source source) {
        return new SourceJson(
                text(source.snapshot()),
                text(source.volume()),
                text(source.externalSnapshot()),
                text(source.externalVolume()));
    }

    private static @Nullable TopologyJson topology(TopologyRequest request) {
        return request.equals(TopologyRequest.NONE)
                ? null
                : new TopologyJson(segments(request.required()), segments(request.preferred()));
    }

    private static List<Map<String, String>> segments(List<Segments> segments) {
        return segments.stream().map(Segments::values).toList();
    }

    private static @Nullable Integer attempts(Progress progress) {
        return progress.step() == null ? null : progress.attempts();
    }

    private static List<CapabilityJson> capabilities(List<Capability> capabilities) {
        return capabilities.stream()
                .map(each -> new CapabilityJson(Kebab.of(each.accessMode()), Kebab.of(each.accessType())))
                .toList();
    }

    private static Map<String, String> masked(Credentials credentials) {
        return Maps.transformValues(credentials.inline(), value -> MountFlags.MASK);
    }

    private static @Nullable OwnershipJson ownership(@Nullable TopDirectory top) {
        return ifPresent(top, set -> new OwnershipJson(set.uid(), set.gid(), set.octalMode()));
    }
}
