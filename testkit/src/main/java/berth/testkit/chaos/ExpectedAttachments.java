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
    private final DataCheck data = new DataCheck();
    private final Map<String, Acknowledged> byName = new LinkedHashMap<>();

    ExpectedAttachments(TestVolume volume, boolean shared, Tally tally) {
        this.volume = volume;
        this.shared = shared;
        this.tally = tally;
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
    private static boolean refused(JsonNode attachment) {
        return attachment
                .path("reason")
                .asText()
                .matches("(?s).* refused \\w+ of .* with " + RandomDriverFaults.REFUSAL + ".*");
    }

    private void use(Acknowledged attach, Path path) {
        if (DataCheck.isMounted(path)) {
            data.verifyAndAppend(
                    path, attach.name() + " on " + attach.disruptions().name());
            tally.count(Group.CHECKS, "data read back");
        } else if (!attach.disruptions().rebootedSince(attach.mark())) {
            throw new AssertionError("Attached, but nothing is mounted at " + path);
        }
    }

    private AssertionError lost(Acknowledged attach, RawResponse shown) {
        return new AssertionError("Acknowledged attach %s (%s) lost: %s".formatted(attach.name(), attach.uid(), shown));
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
                    && DataCheck.isMounted(Path.of(attachment.path("path").asText()))) {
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
