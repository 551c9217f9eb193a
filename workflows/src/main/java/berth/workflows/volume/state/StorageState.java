package berth.workflows.volume.state;

import berth.model.Ordered;
import berth.model.csi.Capacity;
import berth.model.csi.Segments;
import berth.model.id.ExternalVolumeId;
import berth.model.problem.Problem;
import berth.model.secret.Sealed;
import berth.model.spec.VolumeSpec;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.effect.LateCalls;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Phase;
import berth.workflows.entity.Tracked;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.step.Reply;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The volume itself, apart from its attachments: what was asked for, and what the driver has confirmed. */
public final class StorageState extends Tracked {
    private static final int MOST_WARNINGS = 8;

    private VolumeSpec spec;
    private Phase phase = Phase.CREATING;
    private @Nullable ExternalVolumeId externalId;
    private Map<String, String> context = Map.of();
    private List<Segments> topology = List.of();
    private long capacityBytes;

    private final Effect reserved = new Effect();
    private final Effect validated = new Effect();
    private final Effect exists = new Effect();
    private final Effect growth = new Effect();
    private final Effect modification = new Effect();
    private final LateCalls late = new LateCalls();

    @JsonProperty("flight")
    private @Nullable RunningStep running;

    private Capacity confirmedCapacity = Capacity.ANY;
    private Map<String, String> confirmedMutable = Map.of();
    private boolean fileSystemLags;

    private boolean modificationInDoubt;
    private @Nullable LostModification lostModification;

    /** Counts the changes asked for, so that a waiting PUT can tell whether a refusal is its own. */
    private long changes;

    private long refusedChange;
    /** Why the creation, or change number {@code refusedChange}, was refused. */
    private @Nullable Problem refusal;

    private boolean reservationRefused;
    private boolean destroy;
    private boolean forced;
    private final List<String> warnings = new ArrayList<>();

    private record LostModification(Map<String, String> values, Instant quietAt) {}

    /** Derives no field: an empty collection is not stored, and would read back as the derived value. */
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

    /** Its external ID has yet to be reserved. */
    static StorageState from(SavedVolume saved) {
        StorageState storage = askedFor(saved.spec());
        storage.created(new Reply.Created(
                saved.externalId(), saved.capacityBytes(), saved.context(), saved.topology(), null, false));
        storage.fileSystemLags = saved.fileSystemLags();
        storage.exists.set(Fact.YES);
        storage.becameReady();
        return storage;
    }

    /** Without the changes that the driver has yet to make. */
    VolumeSpec confirmedSpec() {
        return spec.with(confirmedMutable, spec.mount(), confirmedCapacity, spec.credentials());
    }

    /** Whether it is ready and was taken up from a host or a backup, so that its external ID may be free. */
    public boolean mustReserve() {
        return phase == Phase.READY && !reserved.done() && !reservationRefused;
    }

    public VolumeSpec spec() {
        return spec;
    }

    public Phase phase() {
        return phase;
    }

    public @Nullable ExternalVolumeId externalId() {
        return externalId;
    }

    public Map<String, String> context() {
        return context;
    }

    public List<Segments> topology() {
        return topology;
    }

    public long capacityBytes() {
        return capacityBytes;
    }

    /** Whether this record alone holds the external ID. */
    public Effect reserved() {
        return reserved;
    }

    public Effect validated() {
        return validated;
    }

    public Effect exists() {
        return exists;
    }

    public Effect growth() {
        return growth;
    }

    public Effect modification() {
        return modification;
    }

    public LateCalls late() {
        return late;
    }

    public @Nullable RunningStep running() {
        return running;
    }

    public Capacity confirmedCapacity() {
        return confirmedCapacity;
    }

    /** No node has grown the file system yet, so the next to mount it must. */
    public boolean fileSystemLags() {
        return fileSystemLags;
    }

    public boolean destroy() {
        return destroy;
    }

    public boolean forced() {
        return forced;
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Why the creation (change 0), or a change no older than {@code change}, was refused. */
    public Optional<Problem> refusalSince(long change) {
        return refusedChange >= change ? Optional.ofNullable(refusal) : Optional.empty();
    }

    public Optional<Problem> creationRefusal() {
        return refusedChange == 0 ? Optional.ofNullable(refusal) : Optional.empty();
    }

    public boolean registered() {
        return spec.externalId() != null;
    }

    public boolean mustGrow() {
        return exceeds(spec.capacity());
    }

    public boolean exceeds(Capacity wanted) {
        return wanted.min() > Math.max(confirmedCapacity.min(), capacityBytes);
    }

    public boolean mustModify() {
        return modificationInDoubt
                || !confirmedMutable
                        .entrySet()
                        .containsAll(spec.mutableParameters().entrySet());
    }

    /** Until when a lost modification with other values could land after the one that is now wanted. */
    public Optional<Instant> otherModificationUntil(Instant now) {
        return Optional.ofNullable(lostModification)
                .filter(lost -> !lost.values().equals(spec.mutableParameters()))
                .map(LostModification::quietAt)
                .filter(now::isBefore);
    }

    /** Its CreateVolume may yet be sent, and would fail without its source. */
    public boolean needsSource() {
        return externalId == null && (phase == Phase.CREATING || createUnanswered());
    }

    /** A create may have made a volume whose ID nobody heard. */
    public boolean createUnanswered() {
        return exists.needsUndo() && externalId == null;
    }

    Stream<Effect> effects() {
        return Stream.of(reserved, validated, exists, growth, modification);
    }

    public void created(Reply.Created reply) {
        externalId = reply.externalId();
        capacityBytes = reply.capacityBytes();
        context = Ordered.copy(reply.context());
        topology = List.copyOf(reply.topology());
        changed();
    }

    public void becameReady() {
        phase = Phase.READY;
        changed();
    }

    /** Returns the number of the change that the request waits for; 0 is the creation. */
    public long askedToBe(VolumeSpec wanted) {
        // A PUT that repeats an unfinished change waits for that one, unless it has been refused.
        boolean repeats =
                wanted.equals(spec) && (mustGrow() || mustModify() || fileSystemLags) && refusedChange != changes;
        if (phase == Phase.READY && !repeats) {
            changes++;
        }
        if (!wanted.equals(spec)) {
            spec = wanted;
            changed();
        }
        return changes;
    }

    public void reseal(UnaryOperator<Sealed> reseal) {
        spec = spec.resealed(reseal);
        changed();
    }

    /** The storage may now have either set of values. {@code quietAt} is present if the call can still land. */
    public void modificationUnconfirmed(Map<String, String> values, @Nullable Instant quietAt) {
        modificationInDoubt = true;
        lostModification = quietAt == null ? lostModification : new LostModification(values, quietAt);
    }

    public void modified(Map<String, String> mutableParameters) {
        modificationInDoubt = false;
        confirmedMutable = mutableParameters;
        changed();
    }

    public void modificationRefused(Problem why) {
        spec = spec.with(confirmedMutable, spec.mount(), spec.capacity(), spec.credentials());
        modification.set(Fact.NO);
        modificationInDoubt = false;
        refuseChange(why);
    }

    public void growthRefused(Problem why) {
        spec = spec.with(spec.mutableParameters(), spec.mount(), confirmedCapacity, spec.credentials());
        growth.set(Fact.NO);
        refuseChange(why);
    }

    public void refuseChange(Problem why) {
        refusedChange = changes;
        refusal = why;
        changed();
    }

    /** Returns false if the volume grew again while the node's call was running. */
    public boolean fileSystemGrown(Capacity asked, long bytes) {
        boolean current = asked.equals(confirmedCapacity);
        capacityBytes = Math.max(capacityBytes, bytes);
        fileSystemLags &= !current;
        changed();
        return current;
    }

    /** Asking again at every attach would lock users out of their data. */
    public void giveUpFileSystemGrowth(Problem why) {
        fileSystemLags = false;
        warn("The file system was not grown, and later attaches do without. " + why.detail());
    }

    /** An operator has given up on the create or delete that is owed. */
    public void giveUpOnData(String warning) {
        exists.set(Fact.NO);
        destroy = false;
        warn(warning);
    }

    public void reservationRefused(Problem why) {
        reservationRefused = true;
        warn("Another volume has the same disk. Delete one of them without destroy. " + why.detail());
    }

    /** It has grown since these records were made. */
    public void foundLarger(Capacity asked, long bytes, boolean onNodesToo) {
        if (bytes > capacityBytes) {
            spec = mustGrow() && spec.capacity().min() > bytes
                    ? spec
                    : spec.with(spec.mutableParameters(), spec.mount(), asked, spec.credentials());
            grown(asked, bytes, onNodesToo);
        }
    }

    /** It was deleted since these records were made, and its disk is now another volume's. */
    public void superseded() {
        exists.set(Fact.NO);
        destroy = false;
        beginDeletion();
    }

    public void deleted() {
        phase = Phase.DELETED;
        changed();
    }

    public void warn(String warning) {
        warnings.remove(warning);
        warnings.add(warning);
        if (warnings.size() > MOST_WARNINGS) {
            warnings.remove(0);
        }
        changed();
    }

    void grown(Capacity asked, long bytes, boolean onNodesToo) {
        confirmedCapacity = asked;
        capacityBytes = Math.max(asked.min(), bytes);
        fileSystemLags |= onNodesToo;
        changed();
    }

    void grownLess(long bytes, String shortfall) {
        capacityBytes = bytes;
        warn("The volume grew less than asked: " + shortfall + ".");
    }

    /** What the creation made is removed. Data under a name that is not this record's alone may be older, and is kept. */
    void creationRefused(Problem why, boolean reusableName) {
        destroy = !registered() && !reusableName;
        refusal = why;
        if (!destroy && createUnanswered()) {
            exists.set(Fact.NO);
            refusal = new Problem(
                    why.code(),
                    why.detail() + " An earlier attempt went unanswered, so the driver may have a volume named "
                            + spec.name() + ".");
        }
        beginDeletion();
    }

    void askedToDelete(boolean withData, boolean force) {
        // A deletion that keeps the data may already have released the external ID, so it cannot turn into a destroy.
        destroy |= withData && (phase != Phase.DELETING || createUnanswered());
        forced |= force;
        refusal = phase == Phase.READY ? null : refusal;
        beginDeletion();
    }

    void run(@Nullable RunningStep step) {
        running = step;
    }

    private void beginDeletion() {
        phase = Phase.DELETING;
        List.of(validated, growth, modification).forEach(Effect::forgetFailures);
        changed();
    }
}
