package berth.localcsi.request;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What holds a volume's data. */
public enum Backing {
    @JsonProperty("directory")
    DIRECTORY,
    @JsonProperty("image")
    IMAGE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
