package berth.localcsi;

import static berth.localcsi.Refusals.aborted;
import static berth.localcsi.Refusals.invalid;
import static berth.localcsi.Refusals.notFound;

import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The volumes, or the snapshots. Each is a folder that is built in the {@link WorkArea} and arrives and leaves by one
 * rename, so a crash shows nobody half of one.
 */
final class Shelf<T extends Stored> {
    private static final Logger LOG = LoggerFactory.getLogger(Shelf.class);

    private final String kind;
    private final String noun;
    private final Class<T> type;
    private final Path folder;
    private final Locks locks;
    private final WorkArea work;

    interface Use<T extends Stored, R> {
        R apply(Entry<T> entry) throws IOException;
    }

    interface Action<T extends Stored> {
        void accept(Entry<T> entry) throws IOException;
    }

    interface Builder<T> {
        /** Creates the data at the given path and describes it. */
        T build(String id, Path data) throws IOException;
    }

    record Page<T extends Stored>(List<Entry<T>> entries, String nextToken) {}

    Shelf(String kind, String noun, Class<T> type, Root root, WorkArea work) {
        this.kind = kind;
        this.noun = noun;
        this.type = type;
        this.folder = root.folder(noun + "s");
        this.locks = root.locks();
        this.work = work;
    }

    Optional<Entry<T>> find(String id) throws IOException {
        Optional<String> key = Ids.keyOfId(id);
        return key.isEmpty()
                ? Optional.empty()
                : read(key.get()).filter(entry -> entry.id().equals(id));
    }

    Entry<T> get(String id) throws IOException {
        return find(id).orElseThrow(() -> unknown(id));
    }

    <R> R locked(String id, Use<T, R> use) throws IOException {
        String key = Ids.keyOfId(id).orElseThrow(() -> unknown(id));
        return locks.holding(key, () -> use.apply(get(id)));
    }

    void change(String id, Action<T> change) throws IOException {
        locked(id, entry -> {
            change.accept(entry);
            return id;
        });
    }

    /** Returns the one that has this name, which is built first if there is none. */
    T createIfAbsent(String name, Builder<T> builder) throws IOException {
        String key = Ids.keyOfName(kind, name);
        return locks.holding(key, () -> {
            Optional<Entry<T>> existing = read(key);
            if (existing.isPresent()) {
                return existing.get().record();
            }
            try {
                Path draft = Files.createDirectory(work.pathFor(key));
                T record = builder.build(Ids.fresh(key), draft.resolve(Entry.DATA));
                RecordFiles.write(draft.resolve(Entry.RECORD), record);
                DurableFiles.move(draft, folder.resolve(key));
                return record;
            } finally {
                work.clearIfPossible(key);
            }
        });
    }

    /** Returns once the data is gone, that of an earlier attempt too. */
    void delete(String id, Action<T> mayGo) throws IOException {
        Optional<String> key = Ids.keyOfId(id);
        if (key.isEmpty()) {
            return;
        }
        locks.holding(key.get(), () -> {
            Optional<Entry<T>> entry = find(id);
            if (entry.isPresent()) {
                mayGo.accept(entry.get());
                WorkArea.requireUnmounted(entry.get().folder());
                DurableFiles.move(entry.get().folder(), work.pathFor(key.get()));
            }
            work.clear(key.get());
            return id;
        });
    }

    /** A token is the last key seen, so it stays good whatever is created or deleted between pages. */
    Page<T> page(String token, int maxEntries, Predicate<T> wanted) throws IOException {
        if (maxEntries < 0) {
            throw invalid("max_entries must not be negative.");
        }
        if (!token.isEmpty() && !Ids.isKey(kind, token)) {
            throw aborted("starting_token is not one that this driver gave. List again from the start.");
        }
        List<Entry<T>> entries = new ArrayList<>();
        String last = "";
        for (Path path : DurableFiles.list(folder)) {
            String key = path.getFileName().toString();
            if (!Ids.isKey(kind, key) || key.compareTo(token) <= 0) {
                continue;
            }
            Optional<Entry<T>> entry = readOrSkip(key).filter(found -> wanted.test(found.record()));
            if (entry.isPresent()) {
                if (maxEntries > 0 && entries.size() == maxEntries) {
                    return new Page<>(entries, last);
                }
                entries.add(entry.get());
                last = key;
            }
        }
        return new Page<>(entries, "");
    }

    private Optional<Entry<T>> readOrSkip(String key) {
        try {
            return read(key);
        } catch (IOException e) {
            LOG.warn("Left out of a listing: {}", Calls.describe(e));
            return Optional.empty();
        }
    }

    private Optional<Entry<T>> read(String key) throws IOException {
        Path home = folder.resolve(key);
        if (!Files.exists(home)) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Entry<>(home, RecordFiles.read(home.resolve(Entry.RECORD), type)));
        } catch (NoSuchFileException e) {
            // Data without its record is damage, unless the whole folder was deleted meanwhile.
            if (Files.exists(home)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private StatusRuntimeException unknown(String id) {
        return notFound("There is no " + noun + " " + Fields.quote(id) + " in " + folder + ".");
    }
}
