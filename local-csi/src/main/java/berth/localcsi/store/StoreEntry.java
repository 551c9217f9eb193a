package berth.localcsi.store;

import java.io.IOException;
import java.nio.file.Path;

/** A record with the folder that holds it and its data. Save it only while holding its lock. */
public final class StoreEntry<T extends StoredRecord> {
    static final String RECORD = "record.json";
    static final String DATA = "data";

    private final Path folder;
    private T record;

    StoreEntry(Path folder, T record) {
        this.folder = folder;
        this.record = record;
    }

    public T record() {
        return record;
    }

    public String id() {
        return record.id();
    }

    public Path folder() {
        return folder;
    }

    /** The directory or the image. */
    public Path data() {
        return folder.resolve(DATA);
    }

    public void save(T changed) throws IOException {
        if (!changed.equals(record)) {
            RecordFiles.write(folder.resolve(RECORD), changed);
            record = changed;
        }
    }
}
