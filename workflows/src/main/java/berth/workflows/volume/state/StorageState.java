package berth.workflows.volume.state;

import berth.model.csi.Capacity;
import berth.model.csi.Segments;
import berth.model.id.ExternalVolumeId;
import berth.model.problem.Problem;
import berth.model.spec.VolumeSpec;
import berth.workflows.effect.Effect;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Phase;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The volume itself, apart from its attachments: what was asked for, and what the driver has confirmed. */
final class StorageState {
    private static final int MOST_WARNINGS = 8;

    VolumeSpec spec;
    Phase phase = Phase.CREATING;

    @Nullable
    ExternalVolumeId externalId;

    Map<String, String> context = Map.of();
    List<Segments> topology = List.of();
    long capacityBytes;

    final Effect reserved = new Effect();
    final Effect validated = new Effect();
    final Effect exists = new Effect();
    final Effect growth = new Effect();
    final Effect modification = new Effect();
    final LateCalls late = new LateCalls();

    @Nullable
    RunningStep flight;

    Capacity confirmedCapacity = Capacity.ANY;
    Map<String, String> confirmedMutable = Map.of();
    /** No node has grown the file system yet, so the next to mount it must. */
    boolean fileSystemLags;
    /** Counts the changes asked for, so that a waiting PUT can tell whether a refusal is its own. */
    long changes;

    long refusedChange;
    /** Why the creation, or change number {@code refusedChange}, was refused. */
    @Nullable
    Problem refusal;

    boolean destroy;
    boolean forced;
    final List<String> warnings = new ArrayList<>();

    /** It derives nothing, since a field that is stored empty reads back as whatever is set here. */
    @JsonCreator
    private StorageState(@JsonProperty("spec") VolumeSpec spec) {
        this.spec = spec;
    }

    static StorageState askedFor(VolumeSpec spec) {
        StorageState storage = new StorageState(spec);
        storage.confirmedCapacity = spec.capacity();
        storage.confirmedMutable = spec.mutableParameters();
        if (storage.registered()) {
            storage.externalId = spec.externalId();
            storage.context = spec.context();
            storage.topology = spec.topology().required();
            storage.capacityBytes = spec.capacity().min();
        }
        return storage;
    }

    boolean registered() {
        return spec.externalId() != null;
    }

    boolean mustGrow() {
        return exceeds(spec.capacity());
    }

    boolean exceeds(Capacity wanted) {
        return wanted.min() > Math.max(confirmedCapacity.min(), capacityBytes);
    }

    boolean mustModify() {
        return !confirmedMutable.entrySet().containsAll(spec.mutableParameters().entrySet());
    }

    /** A create may have made a volume whose ID nobody heard. */
    boolean createUnanswered() {
        return exists.needsUndo() && externalId == null;
    }

    Stream<Effect> effects() {
        return Stream.of(reserved, validated, exists, growth, modification);
    }

    void warn(String warning) {
        warnings.remove(warning);
        warnings.add(warning);
        if (warnings.size() > MOST_WARNINGS) {
            warnings.remove(0);
        }
    }

    void refuseChange(Problem why) {
        refusedChange = changes;
        refusal = why;
    }
}
