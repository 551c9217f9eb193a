package berth.workflows.volume.state;

import berth.model.csi.CallError;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.spec.AttachmentSpec;
import berth.model.text.Times;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.entity.Tracked;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.step.Reply;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One use of a volume, from its request until its last undo call. */
public final class Attachment extends Tracked {
    public enum Intent {
        @JsonEnumDefaultValue
        WANTED,
        /** Its attach failed, and is being undone. */
        ABANDONED,
        FAILED,
        RELEASED
    }

    private final String uid;
    private final AttachmentName name;
    private final AttachmentSpec spec;
    private final Instant sentAt;
    private final Effect target = new Effect();
    private final MountHealth health = new MountHealth();
    private final RecentRequests requests = new RecentRequests();
    private Intent intent = Intent.WANTED;
    private Instant since;
    private boolean admitted;
    private boolean everReady;
    private boolean ready;
    /** It was published again after its mount was lost. */
    private boolean restored;

    private boolean forced;

    /** It rests on steps that were done for an earlier request, and have not been sent again for it. */
    private boolean inherited;

    private @Nullable Instant detachAskedAt;

    /** The start of the last freeze in which its host said that it holds it. */
    private @Nullable Instant witnessedIn;

    private @Nullable String path;
    private @Nullable String shortfall;
    private @Nullable String whyFailed;
    private @Nullable CallError error;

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

    public String uid() {
        return uid;
    }

    public AttachmentName name() {
        return name;
    }

    public AttachmentSpec spec() {
        return spec;
    }

    public NodeId node() {
        return spec.node();
    }

    /** Whether it is published at its target path. */
    public Effect target() {
        return target;
    }

    public MountHealth health() {
        return health;
    }

    public Intent intent() {
        return intent;
    }

    public Instant since() {
        return since;
    }

    /** Its turn has come. Until then it has no effect on the storage. */
    public boolean admitted() {
        return admitted;
    }

    /** A workload may be using it, so it is restored and never rolled back. */
    public boolean everReady() {
        return everReady;
    }

    /** Users are told that it is attached. */
    public boolean ready() {
        return ready;
    }

    public boolean forced() {
        return forced;
    }

    public @Nullable String path() {
        return everReady ? path : null;
    }

    /** How its mount differs from what was asked, where the plugin's settings allow that. */
    public Optional<String> shortfall() {
        return Optional.ofNullable(shortfall);
    }

    public @Nullable String whyFailed() {
        return whyFailed;
    }

    public @Nullable CallError error() {
        return error;
    }

    public boolean wanted() {
        return intent == Intent.WANTED;
    }

    /** Wanted and never yet ready, so a refusal or a timeout rolls it back. */
    public boolean onFirstAttach() {
        return wanted() && !everReady;
    }

    public boolean leaving() {
        return intent == Intent.ABANDONED || intent == Intent.RELEASED;
    }

    public boolean failed() {
        return intent == Intent.FAILED;
    }

    /** When a first attach is given up. */
    public @Nullable Instant deadline() {
        return onFirstAttach() && spec.timeout() != null ? since.plus(spec.timeout()) : null;
    }

    /** Whether a PUT of it was read after this request, which therefore does not apply to it. */
    boolean askedForAfter(Stamp stamp) {
        return requests.anyAfter(stamp);
    }

    public Instant sentAt() {
        return sentAt;
    }

    public @Nullable Instant detachAskedAt() {
        return detachAskedAt;
    }

    public @Nullable Instant witnessedIn() {
        return witnessedIn;
    }

    boolean sentBefore(Instant bound) {
        return sentAt.isBefore(bound);
    }

    public void askedFor(Stamp stamp) {
        if (requests.add(stamp)) {
            changed();
        }
    }

    public void admit(boolean afterOthers) {
        admitted = true;
        inherited = afterOthers;
        changed();
    }

    /** Returns whether they were steps of an earlier request. */
    public boolean earlierStepsResent() {
        boolean was = inherited;
        inherited = false;
        return was;
    }

    public void published(Reply.Mounted reply, Instant now) {
        path = reply.path();
        shortfall = reply.shortfall();
        health.mounted(reply.mountedAt(), everReady, now);
        restored = everReady;
        changed();
    }

    public void becameReady(boolean isReady, Instant now) {
        everReady |= isReady;
        ready = isReady;
        since = now;
        changed();
    }

    /** Some drivers count publishes, and refuse to unstage until each, a restore included, has had its unpublish. */
    public void unstageRefused() {
        if (restored && leaving()) {
            target.set(Fact.MAYBE);
            changed();
        }
    }

    public void askedToDetach(Instant at) {
        detachAskedAt = Times.latest(detachAskedAt, at);
    }

    public void witnessed(Instant freeze) {
        witnessedIn = freeze;
        changed();
    }

    /** Its host holds it, mounted or not. Only a release that was asked for stands. */
    public void adopted(Reply.Mounted at, boolean mounted, Instant now) {
        if (intent != Intent.RELEASED) {
            become(Intent.WANTED, now);
            whyFailed = null;
            error = null;
        }
        admitted = true;
        path = at.path();
        health.mounted(at.mountedAt(), false, now);
        everReady = true;
        ready = wanted() && mounted;
        target.set(mounted ? Fact.YES : Fact.MAYBE);
    }

    public void force() {
        forced = true;
        changed();
    }

    /** The undo of a failed attach is complete. It stays, to tell users why. */
    public void rolledBack(Instant now) {
        admitted = false;
        target.set(Fact.NO);
        path = null;
        become(Intent.FAILED, now);
    }

    @Override
    public boolean takeChanged() {
        boolean healthChanged = health.takeChanged();
        return super.takeChanged() || healthChanged;
    }

    void release(Instant now) {
        become(Intent.RELEASED, now);
    }

    void abandon(String why, @Nullable CallError cause, Instant now) {
        whyFailed = why;
        error = cause;
        become(Intent.ABANDONED, now);
    }

    private void become(Intent next, Instant now) {
        intent = next;
        since = now;
        ready = false;
        changed();
    }

    @Override
    public String toString() {
        return "attachment " + name + " on node " + spec.node();
    }
}
