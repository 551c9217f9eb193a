package berth.cli.temporal;

import java.nio.file.Path;
import java.util.Map;

/** Where berth keeps a user's files, by the XDG base directory rules. */
public final class UserFolders {
    private UserFolders() {}

    static Path cache(Map<String, String> environment) {
        return resolve(environment, "XDG_CACHE_HOME", ".cache");
    }

    public static Path data(Map<String, String> environment) {
        return resolve(environment, "XDG_DATA_HOME", ".local/share");
    }

    private static Path resolve(Map<String, String> environment, String variable, String underHome) {
        Path chosen = Path.of(environment.getOrDefault(variable, ""));
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        return (chosen.isAbsolute() ? chosen : home.resolve(underHome)).resolve("berth");
    }
}
