package berth.api.json;

import berth.model.csi.AccessMode;
import berth.model.csi.AccessType;
import berth.model.report.AuditReport;
import berth.model.rest.cluster.AuditJson;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.cluster.OwnerJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.AutoGrowJson;
import berth.model.rest.volume.SnapshotJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import berth.workflows.entity.Phase;
import berth.workflows.node.rules.NodeView;
import berth.workflows.owner.rules.OwnerView;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.view.AttachmentView;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Map;

/** What a wire record's field means. The records hold durations and enumerations as text, for older clients' sake. */
public final class FieldTypes {
    private static final Map<String, Type> BY_NAME = Map.of(
            "timeout",
            Duration.class,
            "lease",
            Duration.class,
            "every",
            Duration.class,
            "accessMode",
            AccessMode.class,
            "accessType",
            AccessType.class,
            "waitingFor",
            WaitingFor.class);

    /** Each record has its own words for a {@code state} or a {@code kind}. */
    private static final Map<Class<?>, Type> BY_RECORD = Map.of(
            AuditJson.Finding.class, AuditReport.Kind.class,
            VolumeJson.class, Phase.class,
            SnapshotJson.class, Phase.class,
            AttachmentJson.class, AttachmentView.State.class,
            NodeJson.class, NodeView.State.class,
            OwnerJson.class, OwnerView.State.class);

    private FieldTypes() {}

    /** Its name in JSON, which differs where Java has reserved the word. */
    public static String nameOf(RecordComponent field) {
        JsonProperty renamed = field.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null ? field.getName() : renamed.value();
    }

    /** The type that the field's text stands for, or else the declared one. */
    public static Type of(RecordComponent field) {
        return field.getName().matches("state|kind")
                ? BY_RECORD.getOrDefault(field.getDeclaringRecord(), String.class)
                : BY_NAME.getOrDefault(field.getName(), field.getGenericType());
    }

    /** Whether a record's numbers are sizes, which may also be given as text. */
    public static boolean holdsSizes(Class<?> record) {
        return record == VolumeBody.Range.class || record == AutoGrowJson.class;
    }
}
