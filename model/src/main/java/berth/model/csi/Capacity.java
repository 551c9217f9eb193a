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

    /** Each open end is taken from {@code defaults}. A default least size gives way to a smaller greatest one. */
    public Capacity over(Capacity defaults) {
        long most = max == 0 ? defaults.max : max;
        if (most != 0 && min > most) {
            throw new InvalidInputException("capacity.min is above the capacity.max of " + most
                    + " bytes that comes with the class. Give a capacity.max too.");
        }
        return new Capacity(min != 0 ? min : most == 0 ? defaults.min : Math.min(defaults.min, most), most);
    }
}
