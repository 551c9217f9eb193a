package berth.localcsi.store;

/** What a {@link RecordStore} keeps: a volume or a snapshot. */
public interface StoredRecord {
    String id();

    Content content();
}
