package berth.localcsi;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What holds a volume's data. */
enum Backing {
    @JsonProperty("directory")
    DIRECTORY,
    @JsonProperty("image")
    IMAGE;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
