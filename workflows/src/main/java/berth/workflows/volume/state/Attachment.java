package berth.workflows.volume.state;

import berth.model.csi.CallError;
import berth.model.id.AttachmentName;
import berth.model.spec.AttachmentSpec;
import berth.workflows.effect.Effect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One wanted use of a volume, from its request until its last undo call. */
final class Attachment {
    enum Intent {
        WANTED,
        /** Its attach failed, and is being undone. */
        ABANDONED,
        FAILED,
        RELEASED
    }

    final String uid;
    final AttachmentName name;
    final AttachmentSpec spec;
    final Instant sentAt;
    final Effect target = new Effect();

    Intent intent = Intent.WANTED;
    Instant since;
    /** Its turn has come. Until then it has no effect on the storage. */
    boolean admitted;
    /** A workload may be using it, so it is restored and never rolled back. */
    boolean everReady;
    /** What users were last told. */
    boolean ready;

    /** It was published again after its mount was lost. */
    boolean restored;

    boolean forced;

    @Nullable
    String path;

    @Nullable
    String whyFailed;

    @Nullable
    CallError error;

    @JsonCreator
    Attachment(
            @JsonProperty("uid") String uid,
            @JsonProperty("name") AttachmentName name,
            @JsonProperty("spec") AttachmentSpec spec,
            @JsonProperty("sentAt") Instant sentAt,
            @JsonProperty("since") Instant since) {
        this.uid = uid;
        this.name = name;
        this.spec = spec;
        this.sentAt = sentAt;
        this.since = since;
    }

    boolean wanted() {
        return intent == Intent.WANTED;
    }

    boolean leaving() {
        return intent == Intent.ABANDONED || intent == Intent.RELEASED;
    }

    boolean matches(AttachmentName otherName, @Nullable String otherUid) {
        return name.equals(otherName) && (otherUid == null || uid.equals(otherUid));
    }

    /** When a first attach is given up. */
    @Nullable
    Instant deadline() {
        return wanted() && !everReady && spec.timeout() != null ? since.plus(spec.timeout()) : null;
    }

    void become(Intent next, Instant now) {
        intent = next;
        since = now;
        ready = false;
    }

    void abandon(String why, @Nullable CallError cause, Instant now) {
        become(Intent.ABANDONED, now);
        whyFailed = why;
        error = cause;
    }

    @Override
    public String toString() {
        return "attachment " + name + " on node " + spec.node();
    }
}
