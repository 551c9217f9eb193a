package berth.localcsi.store;

/** All that is kept under one root. */
public record Store(
        RootFolder root, WorkArea work, RecordStore<VolumeRecord> volumes, RecordStore<SnapshotRecord> snapshots) {
    static final String VOLUME = "vol";
    static final String SNAPSHOT = "snap";

    public static Store in(RootFolder root) {
        WorkArea work = new WorkArea(root);
        return new Store(
                root,
                work,
                new RecordStore<>(VOLUME, "volume", VolumeRecord.class, root, work),
                new RecordStore<>(SNAPSHOT, "snapshot", SnapshotRecord.class, root, work));
    }
}
