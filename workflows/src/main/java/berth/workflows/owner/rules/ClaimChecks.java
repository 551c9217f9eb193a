package berth.workflows.owner.rules;

import berth.model.id.ClusterId;
import berth.model.text.Times;
import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.Step;
import berth.workflows.message.ClaimCheck;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** When each new claim is compared with its volume, once. An attach that was answered 503 may never have arrived. */
final class ClaimChecks {
    /** By then an attach has arrived or expired. */
    private static final Duration SOONEST = Stamp.LIFETIME.plus(SendWindow.CLOCK_SKEW.multipliedBy(3));

    /** Late, so that a short job needs no check. */
    private static final Duration ROUTINE = Duration.ofMinutes(2);

    private static final int LARGEST_BATCH = 200;

    private static final ActivityLink<?, ClaimCheck, ?> CHECK =
            ActivityLink.inCluster(StepKind.CHECK_CLAIMS, activities -> activities::checkClaims);

    /** By the claim's uid. */
    private final NavigableMap<String, Instant> due = new TreeMap<>();

    private transient boolean running;

    /** A request that is sent again casts doubt on the claim of its earlier try. */
    void add(OwnerClaim claim, List<OwnerClaim> earlier, Instant now) {
        earlier.stream()
                .filter(other ->
                        other.volume().equals(claim.volume()) && other.name().equals(claim.name()))
                .forEach(other ->
                        due.computeIfPresent(other.uid(), (uid, at) -> Comparators.min(at, now.plus(SOONEST))));
        // Whole minutes, so that claims share a check.
        due.put(claim.uid(), now.plus(ROUTINE).truncatedTo(ChronoUnit.MINUTES));
    }

    /** Returns whether it was still to be checked. */
    boolean remove(String uid) {
        return due.remove(uid) != null;
    }

    Optional<Step> begin(ClusterId cluster, List<OwnerClaim> claims, Instant now) {
        List<OwnerClaim> batch = claims.stream()
                .filter(claim ->
                        !running && !due.getOrDefault(claim.uid(), Instant.MAX).isAfter(now))
                .limit(LARGEST_BATCH)
                .toList();
        if (batch.isEmpty()) {
            return Optional.empty();
        }
        running = true;
        return Optional.of(CHECK.step(
                new ClaimCheck(SendWindow.opening(now, Duration.ofMinutes(1)), cluster, batch), null, null, null));
    }

    /** Returns the uids of the claims to drop. One that a host has vouched for meanwhile is not among them. */
    List<String> succeeded(ClaimCheck check, ClaimCheck.Unheld reply) {
        running = false;
        List<String> unheld = reply.uids().stream().filter(due::containsKey).toList();
        check.claims().forEach(claim -> remove(claim.uid()));
        return unheld;
    }

    void failed(Instant now) {
        running = false;
        due.replaceAll((uid, at) -> Comparators.max(at, now.plus(SOONEST)));
    }

    @Nullable
    Instant next(Instant now) {
        return Times.earliestAfter(now, due.values().stream()).orElse(null);
    }
}
