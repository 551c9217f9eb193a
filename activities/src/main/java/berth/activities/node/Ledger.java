package berth.activities.node;

import static java.util.Objects.requireNonNull;

import berth.activities.call.CallNotSentException;
import berth.model.id.AttachmentName;
import berth.model.id.VolumeId;
import berth.model.text.Times;
import berth.workflows.ledger.Holding;
import berth.workflows.ledger.KnownSteps;
import berth.workflows.step.SendWindow;
import berth.workflows.step.VolumeOnNode;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What this host holds and what it last did, which outlives Temporal's records. An attachment is written before its
 * mount and dropped after its unmount. It is read from memory, so that a full disk stops no undo.
 */
public final class Ledger {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    private final DataFolder folder;
    private final LedgerFiles files;
    private final Map<VolumeId, LedgerEntry> entries = new ConcurrentHashMap<>();
    private final Set<VolumeId> unsaved = ConcurrentHashMap.newKeySet();
    private volatile LedgerFiles.Host host;
    private volatile Consumer<VolumeId> onOlderStep = volume -> {};

    Ledger(DataFolder folder) {
        this.folder = folder;
        files = new LedgerFiles(folder);
        host = files.host();
        files.entries().forEach(entry -> entries.put(entry.volume(), entry));
    }

    public List<LedgerEntry> newestFirst() {
        return entries.values().stream()
                .sorted(Comparator.comparing(LedgerEntry::mark).reversed())
                .toList();
    }

    public Optional<LedgerEntry> of(VolumeId volume) {
        return Optional.ofNullable(entries.get(volume));
    }

    /** When this host was last in touch with its cluster. Empty if it never was. */
    public Optional<Instant> lastContact() {
        return Stream.concat(
                        Stream.ofNullable(host.seenAt()),
                        entries.values().stream().map(LedgerEntry::mark))
                .max(Comparator.naturalOrder());
    }

    public @Nullable Instant fencedAt() {
        return host.fencedAt();
    }

    /** Whether it has something that no fence has released. */
    public boolean holds(LedgerEntry entry) {
        return entry.holding() != null && !entry.holding().releasedBy(fencedAt());
    }

    /** The uid to compare with that of the records. An entry of another volume counts only while it is mounted. */
    public @Nullable String heldUid(LedgerEntry entry, String recordedUid) {
        String uid = holds(entry) ? requireNonNull(entry.holding()).volume().uid() : null;
        return uid == null
                        || uid.equals(recordedUid)
                        || !folder.of(entry.volume()).mounts().isEmpty()
                ? uid
                : null;
    }

    /** Temporal has this node's workflow, with that fence if any. */
    public synchronized void seen(Instant now, @Nullable Instant fence) {
        host = new LedgerFiles.Host(
                LedgerFiles.FORMAT, now, fence == null ? host.fencedAt() : Times.latest(host.fencedAt(), fence));
        try {
            files.write(host);
        } catch (IOException e) {
            LOG.debug("Cannot write the ledger: {}", e.toString());
        }
    }

    /** {@code listener} hears of each step that is refused since its records are older than this ledger. */
    public void onOlderStep(Consumer<VolumeId> listener) {
        onOlderStep = listener;
    }

    /** Drops the mark too, unless a step has changed the entry meanwhile. */
    public void forget(LedgerEntry entry) {
        if (entries.remove(entry.volume(), entry)) {
            save(entry.volume());
        }
    }

    public void saveAgain() {
        List.copyOf(unsaved).forEach(this::save);
    }

    void requireCurrent(VolumeOnNode site, SendWindow window) {
        KnownSteps known = site.known();
        LedgerEntry entry = entries.get(site.volume());
        if (known == null || entry == null || known.includes(entry.mark(), heldUid(entry, known.volumeUid()))) {
            return;
        }
        if (window.mark().isBefore(entry.mark())) {
            throw CallNotSentException.windowClosed(); // A later step has overtaken it.
        }
        onOlderStep.accept(site.volume());
        throw CallNotSentException.held(
                "it comes from records that are older than this host's ledger. See: berth cluster status");
    }

    /** Before a call that mounts or grows. Throws if a new attachment cannot be written. */
    void willHold(VolumeId volume, Instant mark, Holding holding) {
        LedgerEntry before = entries.get(volume);
        Holding held = before == null ? null : before.holding();
        boolean written = held != null && held.attachments().containsAll(holding.attachments());
        if (written && requireNonNull(before).mark().equals(mark)) {
            return;
        }
        entries.put(
                volume,
                new LedgerEntry(
                        LedgerFiles.FORMAT,
                        volume,
                        mark,
                        holding.after(
                                held != null
                                                && held.volume()
                                                        .uid()
                                                        .equals(holding.volume().uid())
                                        ? held
                                        : null)));
        if (!save(volume) && !written) {
            entries.compute(volume, (same, unwritten) -> before);
            throw CallNotSentException.hostProblem("the worker cannot write its ledger in " + folder.path()
                    + ". Check that its disk has room, and can be written.");
        }
    }

    /** Before an undo call. It reaches the disk with the undo's end, since a host that is behind alarms nobody. */
    void willUndo(VolumeId volume, Instant mark) {
        entries.compute(
                volume,
                (same, old) -> new LedgerEntry(LedgerFiles.FORMAT, volume, mark, old == null ? null : old.holding()));
        unsaved.add(volume);
    }

    /** After an unpublish of {@code target}, or with none after the unstage. */
    void undone(VolumeId volume, @Nullable AttachmentName target) {
        entries.computeIfPresent(
                volume,
                (same, entry) -> entry.with(Optional.ofNullable(entry.holding())
                        .flatMap(held -> Optional.ofNullable(target).map(held::without))
                        .filter(rest ->
                                rest.terms().stages() || !rest.attachments().isEmpty())
                        .orElse(null)));
        unsaved.add(volume);
    }

    void put(LedgerEntry entry) {
        if (!entry.equals(entries.put(entry.volume(), entry))) {
            save(entry.volume());
        }
    }

    void flush(VolumeId volume) {
        if (unsaved.contains(volume)) {
            save(volume);
        }
    }

    private boolean save(VolumeId volume) {
        // Not read from the set afterwards: another thread may by then have begun a save of its own.
        AtomicBoolean saved = new AtomicBoolean();
        entries.compute(volume, (same, entry) -> {
            try {
                unsaved.add(volume);
                write(volume, entry);
                unsaved.remove(volume);
                saved.set(true);
            } catch (IOException e) {
                LOG.debug(
                        "The ledger's entry for volume {} is kept in memory until the disk takes it: {}",
                        volume,
                        e.toString());
            }
            return entry;
        });
        return saved.get();
    }

    private void write(VolumeId volume, @Nullable LedgerEntry entry) throws IOException {
        if (entry == null) {
            files.delete(volume);
            return;
        }
        try {
            files.write(entry);
        } catch (IOException full) {
            // A removal needs no room, and the file must not go on saying that something is held.
            if (entry.holding() == null) {
                files.delete(volume);
            }
            throw full;
        }
    }
}
