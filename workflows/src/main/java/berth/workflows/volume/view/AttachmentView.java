package berth.workflows.volume.view;

import berth.model.id.AttachmentName;
import berth.model.id.VolumeId;
import berth.model.spec.AttachmentSpec;
import berth.workflows.progress.Progress;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An attachment as users see it.
 *
 * @param since when it entered its state
 * @param failing it is failed, or is being undone and will then be
 */
public record AttachmentView(
        VolumeId volume,
        AttachmentName name,
        String uid,
        AttachmentSpec spec,
        State state,
        Instant since,
        @Nullable String path,
        @Nullable MountCondition condition,
        @Nullable Instant restoredAt,
        boolean failing,
        Progress progress,
        List<String> warnings,
        @Nullable AttachmentLinks links) {
    public enum State {
        @JsonEnumDefaultValue
        ATTACHING,
        ATTACHED,
        DETACHING,
        DETACHED,
        FAILED
    }

    /** The same attachment once a detach is stored, or done. */
    public AttachmentView as(State later, Progress how, Instant now) {
        return new AttachmentView(
                volume,
                name,
                uid,
                spec,
                later,
                now,
                later == State.DETACHED ? null : path,
                later == State.DETACHED ? null : condition,
                restoredAt,
                false,
                how,
                warnings,
                links);
    }

    /** One that was failing, once its undo is done. */
    public AttachmentView failed() {
        return new AttachmentView(
                volume, name, uid, spec, State.FAILED, since, null, null, null, true, progress, warnings, links);
    }
}
