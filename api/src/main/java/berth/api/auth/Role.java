package berth.api.auth;

import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.util.Arrays;
import java.util.Locale;

/** What a token may do. Each role includes those before it. */
public enum Role {
    READER,
    USER,
    ADMIN;

    /** Throws {@link InvalidInputException} if the text names no role. */
    public static Role parse(String text) {
        for (Role role : values()) {
            if (role.name().equalsIgnoreCase(text.strip())) {
                return role;
            }
        }
        throw new InvalidInputException(InvalidInputException.quote(text) + " is not a role. "
                + Suggestions.hint(
                        text, Arrays.stream(values()).map(Role::toString).toList()));
    }

    boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
