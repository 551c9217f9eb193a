package berth.model.spec;

import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.text.InvalidInputException;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Pattern;

/** How the names for CreateVolume are made, for a driver that has rules for them. */
public record NamePattern(@JsonValue String text) {
    /** CSI's limit for a name. */
    private static final int LONGEST_NAME = 128;

    private static final Pattern SYNTAX = Pattern.compile("(?:[A-Za-z0-9._-]|\\{(?:id|cluster|uuid)})+");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public NamePattern {
        if (text.length() > LONGEST_NAME || !SYNTAX.matcher(text).matches()) {
            throw new InvalidInputException(
                    "volumeName " + InvalidInputException.quote(text)
                            + " is not a pattern. Use up to 128 letters, digits, dots, underscores and hyphens, with {id}, {cluster} and {uuid}.");
        }
        if (!text.contains("{id}") && !text.contains("{uuid}")) {
            throw new InvalidInputException(
                    "volumeName would give every volume the same name. Put {uuid} or {id} in it.");
        }
    }

    public String nameOf(ClusterId cluster, VolumeId id, String uid) {
        String name = text.replace("{cluster}", cluster.value())
                .replace("{id}", id.value())
                .replace("{uuid}", uid);
        if (name.length() > LONGEST_NAME) {
            throw ProblemCode.MALFORMED.refusal(
                    "The plugin's volumeName %s gives volume %s a name of over %d characters. Use a shorter ID, or give a name.",
                    text, id, LONGEST_NAME);
        }
        return name;
    }
}
