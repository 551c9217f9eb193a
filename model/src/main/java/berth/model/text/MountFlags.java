package berth.model.text;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Tells which mount flags carry a credential. One flag may hold several options, separated by commas. */
public final class MountFlags {
    /** Stands for a secret wherever one would show. */
    public static final String MASK = "***";

    private MountFlags() {}

    public static boolean carriesCredential(String flag) {
        return Arrays.stream(flag.split(",", -1)).anyMatch(MountFlags::isCredential);
    }

    /** Hides everything from the first credential on, since a password may itself contain commas. */
    public static String mask(String flag) {
        StringBuilder shown = new StringBuilder();
        for (String option : flag.split(",", -1)) {
            if (isCredential(option)) {
                return shown + option.substring(0, option.indexOf('=') + 1) + MASK;
            }
            shown.append(option).append(',');
        }
        return flag;
    }

    /** The texts to strike from an error: all that {@link #mask} hides, and each credential alone. */
    public static List<String> credentialsIn(String flag) {
        List<String> values = Arrays.stream(flag.split(",", -1))
                .filter(MountFlags::isCredential)
                .map(option -> option.substring(option.indexOf('=') + 1))
                .collect(Collectors.toList());
        if (!values.isEmpty()) {
            values.add(0, flag.substring(mask(flag).length() - MASK.length()));
        }
        return values;
    }

    private static boolean isCredential(String option) {
        int equals = option.indexOf('=');
        String key = equals < 0 ? "" : option.substring(0, equals).strip().toLowerCase(Locale.ROOT);
        return key.contains("pass") || key.contains("secret") || key.contains("token") || key.endsWith("key");
    }
}
