package berth.api.answers;

import berth.api.json.Doc;
import berth.model.id.AttachmentName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.text.Kebab;
import berth.workflows.entity.Phase;
import berth.workflows.volume.view.AttachmentView;
import org.jspecify.annotations.Nullable;

/** Something that is not there, or no longer. */
public record GoneJson(
        @Doc("Of a volume.") @Nullable VolumeId id,
        @Doc("Of an attachment or a snapshot.") @Nullable String name,
        @Doc("An attachment's volume.") @Nullable VolumeId volume,
        @Doc("Either deleted or detached.") String state) {

    public static GoneJson volume(VolumeId id) {
        return new GoneJson(id, null, null, Kebab.of(Phase.DELETED));
    }

    public static GoneJson snapshot(SnapshotName name) {
        return new GoneJson(null, name.value(), null, Kebab.of(Phase.DELETED));
    }

    public static GoneJson attachment(VolumeId volume, AttachmentName name) {
        return new GoneJson(null, name.value(), volume, Kebab.of(AttachmentView.State.DETACHED));
    }
}
