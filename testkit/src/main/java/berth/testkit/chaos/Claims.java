package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.stack.Answer;
import berth.testkit.stack.Volume;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The attachments of one volume that berth has acknowledged, held against what it shows and what the driver holds. */
final class Claims {
    record Claim(String name, String uid, Site site, Site.Era era, boolean owned) {
        boolean evicted() {
            return site.evictedSince(era);
        }
    }

    private final Volume volume;
    private final boolean shared;
    private final Tally tally;
    private final Ledger ledger = new Ledger();
    private final Map<String, Claim> byName = new LinkedHashMap<>();

    Claims(Volume volume, boolean shared, Tally tally) {
        this.volume = volume;
        this.shared = shared;
        this.tally = tally;
    }

    void add(Claim claim) {
        byName.put(claim.name(), claim);
    }

    void remove(Claim claim) {
        byName.remove(claim.name());
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    List<Claim> all() {
        return List.copyOf(byName.values());
    }

    /** Fails if an acknowledged attach is gone without cause, and uses the volume wherever it is attached. */
    void inspect(Answer shown) {
        for (Claim claim : all()) {
            Optional<JsonNode> attachment = find(shown, claim);
            synchronized (claim.site()) {
                if (!claim.evicted()) {
                    inspect(claim, attachment.orElseThrow(() -> lost(claim, shown)), shown);
                }
            }
        }
    }

    private void inspect(Claim claim, JsonNode attachment, Answer shown) {
        tally.count(Group.CHECKS, "acknowledged attach present");
        switch (attachment.path("state").asText()) {
            case "attached" -> use(claim, Path.of(attachment.path("path").asText()));
            case "attaching" -> {}
            default -> {
                if (!refused(attachment)) {
                    throw lost(claim, shown);
                }
            }
        }
    }

    /** While it is being undone, {@code lastError} may be that of an undo call. */
    private static boolean refused(JsonNode attachment) {
        return attachment
                .path("reason")
                .asText()
                .matches("(?s).* refused \\w+ of .* with " + DriverWeather.REFUSAL + ".*");
    }

    private void use(Claim claim, Path path) {
        if (Ledger.isMounted(path)) {
            ledger.visit(path, claim.name() + " on " + claim.site().name());
            tally.count(Group.CHECKS, "data read back");
        } else if (!claim.site().rebootedSince(claim.era())) {
            throw new AssertionError("Attached, but nothing is mounted at " + path);
        }
    }

    private AssertionError lost(Claim claim, Answer shown) {
        return new AssertionError("Acknowledged attach %s (%s) lost: %s".formatted(claim.name(), claim.uid(), shown));
    }

    /** Whether every detach has ended, every attach whose turn it is has too, and the driver agrees. */
    boolean settled(Answer shown) {
        if (all().stream().anyMatch(Claim::evicted)) {
            return false;
        }
        List<JsonNode> attachments = shown.list("attachments");
        Set<String> claimed = all().stream().map(Claim::uid).collect(Collectors.toSet());
        Set<String> nodes = new TreeSet<>();
        int waiting = 0;
        for (JsonNode attachment : attachments) {
            String state = attachment.path("state").asText();
            if (!claimed.contains(attachment.path("uid").asText())) {
                return false;
            } else if (state.equals("attached")
                    && Ledger.isMounted(Path.of(attachment.path("path").asText()))) {
                nodes.add(attachment.path("node").asText());
            } else if (attachment.path("waitingFor").asText().equals("volume")) {
                waiting++;
            } else if (!state.equals("failed")) {
                return false;
            }
        }
        boolean waitsAreJust = waiting == 0 || (!shared && !nodes.isEmpty());
        return waitsAreJust
                && nodes.equals(new TreeSet<>(volume.driver().backstage().attachedTo(volume.id())));
    }

    private static Optional<JsonNode> find(Answer shown, Claim claim) {
        return shown.list("attachments").stream()
                .filter(attachment -> attachment.path("uid").asText().equals(claim.uid()))
                .findFirst();
    }
}
