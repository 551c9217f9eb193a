package berth.testkit.driver;

/** How ListVolumes pages. An audit has to be safe with each of these. */
public enum ListPaging {
    /** As many entries as asked for. */
    WHOLE,
    /** Two entries a page, whatever was asked for. */
    SMALL_PAGES,
    /** Two entries, and no token for the rest. */
    CUT_SHORT,
    /** The same two entries and a new token, for ever. */
    ENDLESS,
    /** Each page repeats the last entry of the one before. */
    OVERLAPPING,
    /** Refuses its own tokens with ABORTED. */
    STALE_TOKENS
}
