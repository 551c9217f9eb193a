package berth.localcsi;

/** All that is kept under one root. */
record Store(Root root, WorkArea work, Shelf<VolumeRecord> volumes, Shelf<SnapshotRecord> snapshots) {
    static final String VOLUME = "vol";
    static final String SNAPSHOT = "snap";

    static Store in(Root root) {
        WorkArea work = new WorkArea(root);
        return new Store(
                root,
                work,
                new Shelf<>(VOLUME, "volume", VolumeRecord.class, root, work),
                new Shelf<>(SNAPSHOT, "snapshot", SnapshotRecord.class, root, work));
    }
}
