package berth.localcsi.request;

import static berth.localcsi.request.Refusals.invalid;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The owner and permissions of a volume's top directory. What is null is left as it is. */
public record Ownership(
        @Nullable Integer uid,
        @Nullable Integer gid,
        @Nullable String mode) {
    private static final Set<String> KEYS = Set.of("uid", "gid", "mode");

    static Ownership of(Map<String, String> parameters, String knownKeys) {
        for (String key : parameters.keySet()) {
            if (!KEYS.contains(key)) {
                throw invalid("Unknown parameter " + RequestFields.quote(key) + ". " + knownKeys);
            }
        }
        String mode = parameters.get("mode");
        if (mode != null && !mode.matches("0?[0-7]{3,4}")) {
            throw invalid("Parameter mode is octal, such as 0750, not " + RequestFields.quote(mode) + ".");
        }
        return new Ownership(number(parameters, "uid"), number(parameters, "gid"), mode);
    }

    public Ownership overlaidWith(Ownership top) {
        return new Ownership(
                top.uid != null ? top.uid : uid, top.gid != null ? top.gid : gid, top.mode != null ? top.mode : mode);
    }

    public void applyTo(Path directory) throws IOException {
        try {
            if (uid != null) {
                Files.setAttribute(directory, "unix:uid", uid);
            }
            if (gid != null) {
                Files.setAttribute(directory, "unix:gid", gid);
            }
        } catch (FileSystemException e) {
            if (!String.valueOf(e.getReason()).contains("not permitted")) {
                throw e;
            }
            throw invalid("The driver may not give files to that uid or gid. Run it as root.");
        }
        if (mode != null) {
            Files.setAttribute(directory, "unix:mode", Integer.parseInt(mode, 8));
        }
    }

    private static @Nullable Integer number(Map<String, String> parameters, String key) {
        String value = parameters.get(key);
        if (value == null) {
            return null;
        }
        if (!value.matches("[0-9]{1,10}") || Long.parseLong(value) > Integer.MAX_VALUE) {
            throw invalid("Parameter " + key + " is a number, such as 1000, not " + RequestFields.quote(value) + ".");
        }
        return Integer.valueOf(value);
    }
}
