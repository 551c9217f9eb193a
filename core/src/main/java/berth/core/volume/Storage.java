package berth.core.volume;

import berth.core.Problem;
import berth.core.csi.Capacity;
import berth.core.csi.Segments;
import berth.core.id.ExternalVolumeId;
import berth.core.step.Effect;
import berth.core.step.Flight;
import berth.core.step.LateCalls;
import berth.core.view.Phase;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The volume itself, apart from its attachments: what was asked for, and what the driver has confirmed. */
final class Storage {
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
    Flight flight;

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
    private Storage(@JsonProperty("spec") VolumeSpec spec) {
        this.spec = spec;
    }

    static Storage askedFor(VolumeSpec spec) {
        Storage storage = new Storage(spec);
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
