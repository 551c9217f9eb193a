package berth.files.syntax;

import berth.model.text.MountFlags;
import java.util.regex.Pattern;

/** A line of a file, counted from 1. */
public record SourceLine(String file, int line) {
    // With a bracket missing, a mount flag parses as a key or a size, and a message would quote its password.
    private static final Pattern CREDENTIAL = Pattern.compile("(?i)((?:pass|secret|token)[\\w.-]*=|key=)[^\"]*");

    public VolumeFileException error(String message) {
        return new VolumeFileException(prefix(message));
    }

    String prefix(String message) {
        return this + ": " + CREDENTIAL.matcher(message).replaceAll("$1" + MountFlags.MASK);
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
