package berth.localcsi;

import java.io.IOException;
import java.nio.file.Path;

/** A record with the folder that holds it and its data. Save it only while holding its lock. */
final class Entry<T extends Stored> {
    static final String RECORD = "record.json";
    static final String DATA = "data";

    private final Path folder;
    private T record;

    Entry(Path folder, T record) {
        this.folder = folder;
        this.record = record;
    }

    T record() {
        return record;
    }

    String id() {
        return record.id();
    }

    Path folder() {
        return folder;
    }

    /** The directory or the image. */
    Path data() {
        return folder.resolve(DATA);
    }

    void save(T changed) throws IOException {
        if (!changed.equals(record)) {
            RecordFiles.write(folder.resolve(RECORD), changed);
            record = changed;
        }
    }
}
