package berth.files;

import berth.model.text.MountFlags;
import java.util.regex.Pattern;

/** A line of a file, counted from 1. */
record Place(String file, int line) {
    // One lost bracket turns a mount flag into a key or a size, which a message would then quote.
    private static final Pattern CREDENTIAL = Pattern.compile("(?i)((?:pass|secret|token)[\\w.-]*=|key=)[^\"]*");

    VolumeFileException error(String message) {
        return new VolumeFileException(say(message));
    }

    String say(String message) {
        return this + ": " + CREDENTIAL.matcher(message).replaceAll("$1" + MountFlags.MASK);
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
