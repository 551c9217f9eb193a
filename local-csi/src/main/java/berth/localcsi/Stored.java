package berth.localcsi;

/** What a {@link Shelf} keeps: a volume or a snapshot. */
interface Stored {
    String id();

    Content content();
}
