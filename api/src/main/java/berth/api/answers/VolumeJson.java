package berth.api.answers;

import berth.api.json.Doc;
import berth.model.csi.Segments;
import berth.model.id.ExternalVolumeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.spec.VolumeSpec;
import berth.model.text.MountFlags;
import berth.workflows.entity.Phase;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.view.VolumeView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A volume as the API answers it. A PUT of this changes nothing. */
public record VolumeJson(
        VolumeId id,
        PluginName plugin,
        @Nullable ExternalVolumeId externalId,
        @Nullable String name,
        Phase state,
        @Doc("Its size, if the driver gave one.") @Nullable Long capacityBytes,
        Range capacity,
        List<CapabilityJson> capabilities,
        @Nullable String fsType,
        @Doc("Credentials show as ***.") List<String> mountFlags,
        @Nullable String mountGroup,
        Map<String, String> context,
        Map<String, String> parameters,
        Map<String, String> mutableParameters,
        @Nullable SourceJson source,
        @Nullable TopologyJson topology,

        @Doc("Where the driver says that it can be reached from.")
        List<Map<String, String>> accessibleTopology,

        @Nullable String secretsRef,
        @Doc("Each value shows as ***.") Map<String, String> secrets,
        Map<String, String> labels,
        List<AttachmentJson> attachments,
        @Nullable String step,
        @Nullable Integer attempts,
        @Nullable WaitingFor waitingFor,
        @Nullable String reason,
        @Nullable CallErrorJson lastError,
        @Nullable Instant nextRetryAt,
        List<String> warnings,
        String traceUrl) {

    /** The size that was asked for, in bytes. */
    public record Range(@Nullable Long min, @Nullable Long max) {}

    public static VolumeJson of(VolumeView volume, String traceUrl) {
        VolumeSpec spec = volume.spec();
        Progress progress = volume.progress();
        Map<String, String> masked = new TreeMap<>();
        spec.credentials().inline().keySet().forEach(key -> masked.put(key, MountFlags.MASK));
        return new VolumeJson(
                volume.id(),
                spec.plugin(),
                volume.externalId(),
                volume.name(),
                volume.state(),
                Absent.ifZero(volume.capacityBytes()),
                new Range(
                        Absent.ifZero(spec.capacity().min()),
                        Absent.ifZero(spec.capacity().max())),
                spec.capabilities().stream().map(CapabilityJson::of).toList(),
                Absent.ifEmpty(spec.mount().fsType()),
                spec.mount().shownFlags(),
                Absent.ifEmpty(spec.mount().group()),
                volume.context(),
                spec.parameters(),
                spec.mutableParameters(),
                SourceJson.of(spec.source()),
                TopologyJson.of(spec.topology()),
                volume.accessibleTopology().stream().map(Segments::values).toList(),
                spec.credentials().ref(),
                masked,
                spec.labels(),
                volume.attachments().stream()
                        .map(each -> AttachmentJson.of(each, traceUrl))
                        .toList(),
                progress.step(),
                progress.step() == null ? null : progress.attempts(),
                progress.waitingFor(),
                progress.reason(),
                CallErrorJson.of(progress.lastError()),
                progress.nextRetryAt(),
                volume.warnings(),
                traceUrl);
    }
}
