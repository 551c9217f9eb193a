package berth.workflows.volumeclass.rules;

import berth.model.id.ClassName;
import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.model.secret.MountFlag;
import berth.model.secret.Sealed;
import berth.model.spec.VolumeFields;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.Markdown;
import berth.workflows.ledger.SavedClass;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.step.SendWindow;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Defaults for new volumes. Once deleted it runs on for as long as a PUT that was read earlier could still arrive. */
public final class ClassState extends EntityState implements Entity {
    private static final Duration LINGER = Stamp.LIFETIME.plus(SendWindow.CLOCK_SKEW);

    private final ClusterId cluster;
    private final ClassName name;
    private final RecentRequests requests = new RecentRequests();
    private @Nullable VolumeFields fields;
    private @Nullable Instant endsAt;
    private boolean ended;

    @JsonCreator
    public ClassState(@JsonProperty("cluster") ClusterId cluster, @JsonProperty("name") ClassName name) {
        this.cluster = cluster;
        this.name = name;
    }

    /** Empty before the first PUT, and after a DELETE. */
    public Optional<SavedClass> saved() {
        return Optional.ofNullable(fields).map(present -> new SavedClass(name, present));
    }

    public void check(ClassRequest request, Instant now) {
        request.stamp().requireFresh(now);
        if (ended) {
            throw ProblemCode.STALE_REQUEST.refusal("Class %s is just ending. Send the request again.", name);
        }
        requests.requireLatest(request.stamp(), "class " + name);
        after(request).ifPresent(next -> Sealed.requireNoneMasked(next.sealedValues()));
    }

    public void define(ClassRequest request, Instant now) {
        requests.add(request.stamp());
        fields = after(request).orElse(null);
        endsAt = now.plus(LINGER);
        changed();
    }

    public void reseal(Map<String, Sealed> replacements) {
        fields = fields == null ? null : fields.resealed(old -> replacements.getOrDefault(old.text(), old));
        changed();
    }

    @Override
    public void settle(Instant now) {
        endsAt = endsAt == null ? now.plus(LINGER) : endsAt;
        ended = fields == null && !endsAt.isAfter(now);
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return Optional.ofNullable(fields == null ? endsAt : null);
    }

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public ClassState memo() {
        return this;
    }

    @Override
    public ClusterId cluster() {
        return cluster;
    }

    @Override
    public String details(Instant now) {
        return Markdown.text(
                "Class " + name + (fields == null ? " is deleted." : " gives new volumes their defaults."));
    }

    /** A PUT replaces all but the secrets that it omits or masks. Those never pass to another plugin. */
    private Optional<VolumeFields> after(ClassRequest request) {
        VolumeFields asked = request.fields();
        if (asked == null || fields == null || !Objects.equals(asked.plugin(), fields.plugin())) {
            return Optional.ofNullable(asked);
        }
        List<MountFlag> stored = fields.mount().flags();
        List<MountFlag> flags = request.keepFlags()
                ? stored.stream().filter(flag -> flag.sealed() != null).toList()
                : asked.mount().flags().stream()
                        .map(flag -> flag.unmasked(stored))
                        .toList();
        return Optional.of(asked.withSecrets(
                asked.mount().withFlags(flags),
                asked.credentials().keeping(fields.credentials(), request.keepSecrets())));
    }
}
