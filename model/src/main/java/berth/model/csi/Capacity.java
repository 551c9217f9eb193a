package berth.model.csi;

import berth.model.text.InvalidInputException;

/** A range of sizes in bytes, where 0 leaves that end open. */
public record Capacity(long min, long max) {
    public static final Capacity ANY = new Capacity(0, 0);

    public Capacity {
        if (min < 0 || max < 0 || (max != 0 && max < min)) {
            throw new InvalidInputException(
                    "capacity.min must be between 0 and capacity.max. Lower the one or raise the other.");
        }
    }
}
