package berth.localcsi.store;

import static berth.localcsi.request.Refusals.aborted;
import static berth.localcsi.request.Refusals.invalid;
import static berth.localcsi.request.Refusals.notFound;

import berth.localcsi.os.DurableFiles;
import berth.localcsi.request.GrpcResponses;
import berth.localcsi.request.RequestFields;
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
 * Stores either volumes or snapshots, each in a folder. A folder is built or deleted in the {@link WorkArea}, and moved
 * in or out by one rename, so a crash never leaves a partial one here.
 */
public final class RecordStore<T extends StoredRecord> {
    private static final Logger LOG = LoggerFactory.getLogger(RecordStore.class);

    private final String kind;
    private final String noun;
    private final Class<T> type;
    private final Path folder;
    private final FileLocks locks;
    private final WorkArea work;

    public interface Use<T extends StoredRecord, R> {
        R apply(StoreEntry<T> entry) throws IOException;
    }

    public interface Action<T extends StoredRecord> {
        void accept(StoreEntry<T> entry) throws IOException;
    }

    public interface Builder<T> {
        /** Creates the data at the given path and describes it. */
        T build(String id, Path data) throws IOException;
    }

    public record Page<T extends StoredRecord>(List<StoreEntry<T>> entries, String nextToken) {}

    RecordStore(String kind, String noun, Class<T> type, RootFolder root, WorkArea work) {
        this.kind = kind;
        this.noun = noun;
        this.type = type;
        this.folder = root.folder(noun + "s");
        this.locks = root.locks();
        this.work = work;
    }

    public Optional<StoreEntry<T>> find(String id) throws IOException {
        Optional<String> key = RecordIds.keyOfId(id);
        return key.isEmpty()
                ? Optional.empty()
                : read(key.get()).filter(entry -> entry.id().equals(id));
    }

    public StoreEntry<T> get(String id) throws IOException {
        return find(id).orElseThrow(() -> unknown(id));
    }

    public <R> R locked(String id, Use<T, R> use) throws IOException {
        String key = RecordIds.keyOfId(id).orElseThrow(() -> unknown(id));
        return locks.holding(key, () -> use.apply(get(id)));
    }

    public void change(String id, Action<T> change) throws IOException {
        locked(id, entry -> {
            change.accept(entry);
            return id;
        });
    }

    /** Returns the one that has this name, which is built first if there is none. */
    public T createIfAbsent(String name, Builder<T> builder) throws IOException {
        String key = RecordIds.keyOfName(kind, name);
        return locks.holding(key, () -> {
            Optional<StoreEntry<T>> existing = read(key);
            if (existing.isPresent()) {
                return existing.get().record();
            }
            try {
                Path draft = Files.createDirectory(work.pathFor(key));
                T record = builder.build(RecordIds.fresh(key), draft.resolve(StoreEntry.DATA));
                RecordFiles.write(draft.resolve(StoreEntry.RECORD), record);
                DurableFiles.move(draft, folder.resolve(key));
                return record;
            } finally {
                work.clearIfPossible(key);
            }
        });
    }

    /** Returns once the data is gone, including any that an interrupted attempt left. */
    public void delete(String id, Action<T> checkUnused) throws IOException {
        Optional<String> key = RecordIds.keyOfId(id);
        if (key.isEmpty()) {
            return;
        }
        locks.holding(key.get(), () -> {
            Optional<StoreEntry<T>> entry = find(id);
            if (entry.isPresent()) {
                checkUnused.accept(entry.get());
                WorkArea.requireUnmounted(entry.get().folder());
                DurableFiles.move(entry.get().folder(), work.pathFor(key.get()));
            }
            work.clear(key.get());
            return id;
        });
    }

    /** A token is the last key seen, so it stays good whatever is created or deleted between pages. */
    public Page<T> page(String token, int maxEntries, Predicate<T> wanted) throws IOException {
        if (maxEntries < 0) {
            throw invalid("max_entries must not be negative.");
        }
        if (!token.isEmpty() && !RecordIds.isKey(kind, token)) {
            throw aborted("starting_token is not one that this driver gave. List again from the start.");
        }
        List<StoreEntry<T>> entries = new ArrayList<>();
        String last = "";
        for (Path path : DurableFiles.list(folder)) {
            String key = path.getFileName().toString();
            if (!RecordIds.isKey(kind, key) || key.compareTo(token) <= 0) {
                continue;
            }
            Optional<StoreEntry<T>> entry = readOrSkip(key).filter(found -> wanted.test(found.record()));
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

    private Optional<StoreEntry<T>> readOrSkip(String key) {
        try {
            return read(key);
        } catch (IOException e) {
            LOG.warn("Left out of a listing: {}", GrpcResponses.describe(e));
            return Optional.empty();
        }
    }

    private Optional<StoreEntry<T>> read(String key) throws IOException {
        Path home = folder.resolve(key);
        if (!Files.exists(home)) {
            return Optional.empty();
        }
        try {
            return Optional.of(new StoreEntry<>(home, RecordFiles.read(home.resolve(StoreEntry.RECORD), type)));
        } catch (NoSuchFileException e) {
            // Data without its record is damage, unless the whole folder was deleted meanwhile.
            if (Files.exists(home)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private StatusRuntimeException unknown(String id) {
        return notFound("There is no " + noun + " " + RequestFields.quote(id) + " in " + folder + ".");
    }
}
