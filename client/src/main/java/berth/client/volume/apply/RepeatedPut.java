package berth.client.volume.apply;

import static java.util.Objects.requireNonNullElse;

import berth.model.csi.Feature;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.MountFlags;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Predicts the API's answer to a PUT of a volume that exists. The API has no dry run, so this repeats its rules as far
 * as a GET shows their inputs; an integration test holds the two together.
 */
final class RepeatedPut {
    private static final String FIXED = "It cannot change once the volume exists.";

    private final VolumeBody asked;
    private final VolumeJson stored;
    private final ControllerLimits controller;

    RepeatedPut(VolumeBody asked, VolumeJson stored, ControllerLimits controller) {
        this.asked = asked;
        this.stored = stored;
        this.controller = controller;
    }

    /** {@code wanted} has the class's fields too. */
    List<Difference> differences(ShownFields wanted, ShownFields current) {
        List<Difference> found = new ArrayList<>();
        if (VolumeJson.DELETING.equals(stored.state())) {
            found.add(Difference.refusal("state", "The volume is being deleted. Apply it again once it is gone."));
        }
        // What a PUT omits is kept, and mutableParameters merge by key.
        Predicate<String> replaced = field -> wanted.has(field) && !field.equals("mutableParameters");
        for (Difference difference : wanted.changesFrom(current, replaced)) {
            if (difference.is(Difference.UNKNOWN)) {
                found.add(difference);
            } else if (!isIgnored(difference)) {
                found.add(judge(difference, wanted));
            }
        }
        return found;
    }

    private boolean isIgnored(Difference difference) {
        List<String> plainFlags = stored.mountFlags().stream()
                .filter(flag -> !MountFlags.carriesCredential(flag))
                .toList();
        return switch (difference.field()) {
            case "name" -> isRegistered();
            case "mountFlags" -> plainFlags.equals(asked.mountFlags());
            default -> false;
        };
    }

    private Difference judge(Difference change, ShownFields wanted) {
        Optional<String> obstacle = switch (change.topField()) {
            case "labels", "autoGrow", "protected", "ownership", "secretsRef", "secretsRefs", "secrets" ->
                Optional.empty();
            case "class" -> Optional.ofNullable(change.from()).map(old -> FIXED);
            case "node" -> change.from() == null ? unready() : Optional.of(FIXED);
            case "mountFlags", "mountGroup" -> unready().or(() -> held(Set.of("attaching", "attached", "detaching")));
            case "mutableParameters" -> unready().or(() -> controller.lack(Feature.MODIFY_VOLUME));
            case "capacity" -> unready().or(() -> obstacleToResizing(change.field(), wanted));
            default -> Optional.of(FIXED);
        };
        if (change.topField().equals("context") && !isRegistered()) {
            return change.unknown("The API shows the driver's context, and not the one that it was first given.");
        }
        return obstacle.map(change::refused).orElse(change);
    }

    private Optional<String> obstacleToResizing(String field, ShownFields wanted) {
        long bytes = wanted.bytes(field);
        long size = requireNonNullElse(stored.capacityBytes(), 0L);
        long least = requireNonNullElse(stored.capacity().min(), 0L);
        boolean shrinks = field.equals("capacity.max")
                ? bytes != 0 && bytes < size
                : bytes < (size == 0 ? least : Math.min(least, size));
        if (shrinks) {
            return Optional.of("A volume cannot shrink.");
        }
        if (field.equals("capacity.max") || bytes <= Math.max(least, size)) {
            return Optional.empty();
        }
        if (controller.has(Feature.ONLINE)) {
            return Optional.empty();
        }
        return controller.has(Feature.OFFLINE)
                ? held(Set.of("attaching", "attached"))
                : controller.lack(Feature.EXPAND_VOLUME);
    }

    /** A created volume always shows a name. */
    private boolean isRegistered() {
        return stored.name() == null;
    }

    private Optional<String> unready() {
        return VolumeJson.CREATING.equals(stored.state())
                ? Optional.of("The volume is still being created. Change it once it is ready.")
                : Optional.empty();
    }

    private Optional<String> held(Set<String> states) {
        return stored.attachments().stream()
                .filter(attachment -> states.contains(attachment.state()))
                .findFirst()
                .map(RepeatedPut::detachFirst);
    }

    private static String detachFirst(AttachmentJson holder) {
        return "Attachment " + holder.name() + " on node " + holder.node() + " holds the volume. Detach it first.";
    }
}
