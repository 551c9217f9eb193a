package berth.localcsi.request;

import static berth.localcsi.request.Refusals.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Checks on the plain fields of a request. */
public final class RequestFields {
    private static final int MAX_NAME_BYTES = 1024;
    private static final int MAX_PATH_BYTES = 1024;
    private static final int MAX_QUOTED_CHARS = 200;

    private RequestFields() {}

    public static String required(String value, String field) {
        if (value.isEmpty()) {
            throw invalid(field + " is required.");
        }
        return value;
    }

    public static String name(String value) {
        if (required(value, "name").getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw invalid("name is longer than " + MAX_NAME_BYTES + " bytes.");
        }
        return value;
    }

    public static Path path(String value, String field) throws IOException {
        return canonical(absolutePath(value, field));
    }

    private static Path absolutePath(String value, String field) {
        try {
            Path path = Path.of(required(value, field));
            if (value.getBytes(UTF_8).length > MAX_PATH_BYTES) {
                throw invalid(field + " is longer than " + MAX_PATH_BYTES + " bytes.");
            }
            if (!path.isAbsolute() || path.getParent() == null) {
                throw invalid(field + " must be an absolute path below /, not " + quote(value) + ".");
            }
            return path;
        } catch (InvalidPathException e) {
            throw invalid(field + " is not a usable path: " + e.getReason() + ".");
        }
    }

    /** The path as the mount table spells it. The last name is not followed, since it may be the driver's link. */
    private static Path canonical(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null) {
            return path;
        }
        Path realParent = Files.exists(parent) ? parent.toRealPath() : canonical(parent);
        return realParent.resolve(path.getFileName()).normalize();
    }

    /** A caller's text for a message, which travels in a header of limited size. */
    public static String quote(String text) {
        return '"' + (text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text) + '"';
    }
}
