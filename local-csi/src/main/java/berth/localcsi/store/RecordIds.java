package berth.localcsi.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.localcsi.os.DurableFiles;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An ID is a key, which is a kind and a hash of the name, followed by a random suffix. The key finds a record by name
 * or by ID with no index; the suffix stops a late call for a deleted volume from reaching a new one of that name.
 */
public final class RecordIds {
    private static final int HASH_BYTES = 10;
    private static final Pattern KEY = Pattern.compile("[a-z]{3,4}-[0-9a-f]{20}");
    private static final Pattern ID = Pattern.compile("(" + KEY + ")[0-9a-f]{8}");

    private RecordIds() {}

    static String keyOfName(String kind, String name) {
        return kind + "-" + HexFormat.of().formatHex(digest(name), 0, HASH_BYTES);
    }

    /** Empty for text that the driver cannot have issued, which therefore never becomes a path. */
    public static Optional<String> keyOfId(String id) {
        Matcher matcher = ID.matcher(id);
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }

    static boolean isKey(String kind, String text) {
        return text.startsWith(kind + "-") && KEY.matcher(text).matches();
    }

    static String fresh(String key) {
        return key + DurableFiles.randomSuffix();
    }

    static byte[] digest(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
