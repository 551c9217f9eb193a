package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The attachments of one volume that berth has acknowledged. Checks them against the API and the driver. */
final class ExpectedAttachments {
    record Acknowledged(
            String name, String uid, NodeDisruptions disruptions, NodeDisruptions.Mark mark, boolean owned) {
        boolean evicted() {
            return disruptions.evictedSince(mark);
        }
    }

    private final TestVolume volume;
    private final boolean shared;
    private final Tally tally;
    private final DataCheck data;
    private final Map<String, Acknowledged> byName = new LinkedHashMap<>();
    /** The nodes where a mount of the volume was killed or removed since it last settled. */
    private final Set<String> damaged = new TreeSet<>();

    private boolean everDamaged;

    ExpectedAttachments(TestVolume volume, boolean shared, Tally tally) {
        this.volume = volume;
        this.shared = shared;
        this.tally = tally;
        this.data = new DataCheck(volume.driver().admin(), volume.id(), shared);
    }

    /** Excuses a dead or missing mount on the node until the volume has settled. */
    void noteDamage(String node) {
        damaged.add(node);
        everDamaged = true;
    }

    boolean everDamaged() {
        return everDamaged;
    }

    /** The path of an attachment that berth shows as attached, if a live mount is there. */
    static Optional<Path> livePath(RawResponse shown, Acknowledged attach) {
        return find(shown, attach)
                .filter(attachment -> attachment.path("state").asText().equals("attached"))
                .map(attachment -> Path.of(attachment.path("path").asText()))
                .filter(DataCheck::hasLiveMount);
    }

    void add(Acknowledged attach) {
        byName.put(attach.name(), attach);
    }

    void remove(Acknowledged attach) {
        byName.remove(attach.name());
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    List<Acknowledged> all() {
        return List.copyOf(byName.values());
    }

    /** Fails if an acknowledged attach is gone without cause, and uses the volume wherever it is attached. */
    void inspect(RawResponse shown) {
        for (Acknowledged attach : all()) {
            Optional<JsonNode> attachment = find(shown, attach);
            synchronized (attach.disruptions()) {
                if (!attach.evicted()) {
                    inspect(attach, attachment.orElseThrow(() -> lost(attach, shown)), shown);
                }
            }
        }
    }

    private void inspect(Acknowledged attach, JsonNode attachment, RawResponse shown) {
        tally.count(Group.CHECKS, "acknowledged attach present");
        switch (attachment.path("state").asText()) {
            case "attached" -> use(attach, Path.of(attachment.path("path").asText()));
            case "attaching" -> {}
            default -> {
                if (!refused(attachment)) {
                    throw lost(attach, shown);
                }
            }
        }
    }

    /** While it is being undone, {@code lastError} may be that of an undo call. */
    private boolean refused(JsonNode attachment) {
        String reason = attachment.path("reason").asText();
        // A first attach may fail if its stage is lost between two of its calls.
        return reason.matches("(?s).* refused \\w+ of .* with " + RandomDriverFaults.REFUSAL + ".*")
                || (everDamaged && reason.contains("nothing is mounted at the staging path"));
    }

    private void use(Acknowledged attach, Path path) {
        String node = attach.disruptions().name();
        if (DataCheck.hasLiveMount(path)) {
            data.write(path, node);
            tally.count(Group.CHECKS, "write found on the disk");
        } else if (!attach.disruptions().rebootedSince(attach.mark()) && !damaged.contains(node)) {
            throw new AssertionError("Attached, but nothing is mounted at " + path);
        }
    }

    private AssertionError lost(Acknowledged attach, RawResponse shown) {
        return new AssertionError("Acknowledged attach %s (%s) lost: %s".formatted(attach.name(), attach.uid(), shown));
    }

    /** Call it once the volume has settled. */
    void noteRepaired() {
        damaged.clear();
    }

    /** Whether every detach has ended, every attach whose turn it is has too, and the driver agrees. */
    boolean settled(RawResponse shown) {
        if (all().stream().anyMatch(Acknowledged::evicted)) {
            return false;
        }
        List<JsonNode> attachments = shown.list("attachments");
        Set<String> acknowledgedUids = all().stream().map(Acknowledged::uid).collect(Collectors.toSet());
        Set<String> nodes = new TreeSet<>();
        int waiting = 0;
        for (JsonNode attachment : attachments) {
            String state = attachment.path("state").asText();
            if (!acknowledgedUids.contains(attachment.path("uid").asText())) {
                return false;
            } else if (state.equals("attached")
                    && !attachment.path("condition").path("abnormal").asBoolean()
                    && DataCheck.hasLiveMount(Path.of(attachment.path("path").asText()))) {
                nodes.add(attachment.path("node").asText());
            } else if (attachment.path("waitingFor").asText().equals("volume")) {
                waiting++;
            } else if (!state.equals("failed")) {
                return false;
            }
        }
        boolean waitsAreJustified = waiting == 0 || (!shared && !nodes.isEmpty());
        return waitsAreJustified
                && nodes.equals(new TreeSet<>(volume.driver().admin().attachedTo(volume.id())));
    }

    private static Optional<JsonNode> find(RawResponse shown, Acknowledged attach) {
        return shown.list("attachments").stream()
                .filter(attachment -> attachment.path("uid").asText().equals(attach.uid()))
                .findFirst();
    }
}
