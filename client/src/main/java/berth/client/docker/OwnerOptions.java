package berth.client.docker;

import static berth.model.text.InvalidInputException.quote;

import berth.model.rest.volume.OwnershipJson;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.InvalidInputException;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The options that make up a volume's {@code ownership}. Each returns whether an existing volume agrees with it. */
final class OwnerOptions {
    private static final OwnershipJson NONE = new OwnershipJson(null, null, null);

    private OwnershipJson given = NONE;

    Predicate<VolumeJson> uid(String text) {
        Long uid = parseId(text, "owner-uid");
        given = new OwnershipJson(uid, given.gid(), given.mode());
        return volume -> uid.equals(of(volume).uid());
    }

    Predicate<VolumeJson> gid(String text) {
        Long gid = parseId(text, "owner-gid");
        given = new OwnershipJson(given.uid(), gid, given.mode());
        return volume -> gid.equals(of(volume).gid());
    }

    Predicate<VolumeJson> mode(String text) {
        if (!text.matches("0?[0-7]{3,4}")) {
            throw new InvalidInputException("Option owner-mode is " + quote(text) + ". Use octal, such as 0770.");
        }
        given = new OwnershipJson(given.uid(), given.gid(), text);
        return volume -> {
            String mode = of(volume).mode();
            return mode != null && Integer.parseInt(mode, 8) == Integer.parseInt(text, 8);
        };
    }

    @Nullable
    OwnershipJson ownership() {
        return given.equals(NONE) ? null : given;
    }

    private static OwnershipJson of(VolumeJson volume) {
        return Objects.requireNonNullElse(volume.ownership(), NONE);
    }

    private static Long parseId(String text, String option) {
        if (!text.matches("[0-9]{1,10}")) {
            throw new InvalidInputException("Option " + option + " is " + quote(text) + ". Use a number, such as 999.");
        }
        return Long.valueOf(text);
    }
}
