package berth.workflows.owner.rules;

import berth.model.id.ClusterId;
import berth.model.id.OwnerName;
import berth.model.problem.ProblemCode;
import berth.model.text.Kebab;
import berth.model.text.Times;
import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.Step;
import berth.workflows.entity.Change;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.Markdown;
import berth.workflows.entity.MemoLag;
import berth.workflows.message.ClaimCheck;
import berth.workflows.message.Message;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that holds attachments: its claims on them, and its lease. */
public final class OwnerState extends EntityState implements Entity {
    public static final Duration SHORTEST_LEASE = Duration.ofSeconds(5);
    static final Duration GRACE = Duration.ofSeconds(10);
    static final int MOST_CLAIMS = 1000;

    /** A timer that fires later than this shows that Temporal or every worker was away. */
    private static final Duration LATE = Duration.ofSeconds(2);
    /** An owner with no lease and no attachment is forgotten after this long. */
    private static final Duration IDLE = Duration.ofMinutes(10);

    private static final ActivityLink<?, Call.AboutCluster, ?> CHECK_FREEZE =
            ActivityLink.inCluster(StepKind.CHECK_FREEZE, activities -> activities::checkFreeze);

    private final ClusterId cluster;
    private final OwnerName name;
    private final List<OwnerClaim> claims = new ArrayList<>();
    /** The uids of the claims that were released, and by whom. A later claim under the same name is not among them. */
    @JsonProperty("letGo")
    private final SortedMap<String, String> released = new TreeMap<>();

    private @Nullable Duration lease;
    private @Nullable Instant expiresAt;
    private @Nullable Instant graceEndsAt;
    private @Nullable Instant idleSince;
    /** The sender's time of the last DELETE. */
    private @Nullable Instant releasedAt;

    private final RecentRequests releases = new RecentRequests();
    private final ClaimChecks checks = new ClaimChecks();
    private boolean active;
    private boolean ended;
    private boolean heldByFreeze;
    private transient boolean checkingFreeze;

    @JsonCreator
    public OwnerState(@JsonProperty("cluster") ClusterId cluster, @JsonProperty("name") OwnerName name) {
        this.cluster = cluster;
        this.name = name;
    }

    public void check(Stamp stamp, Instant now) {
        stamp.requireFresh(now);
        stamp.requireAfter(releasedAt);
        releases.requireLatest(stamp, "owner " + name);
        if (ended) {
            throw ProblemCode.STALE_REQUEST.refusal("Owner %s has just ended. Send the request again.", name);
        }
    }

    public void checkClaim(Stamp stamp, Instant now) {
        check(stamp, now);
        if (claims.size() >= MOST_CLAIMS) {
            throw ProblemCode.TOO_MANY.refusal(
                    "Owner %s has %d attachments, which is the limit. Use another owner.", name, MOST_CLAIMS);
        }
    }

    /** Its attach is about to be sent. */
    public void claimAhead(OwnerClaim claim, Instant now) {
        if (rules().has(Change.CHECK_CLAIMS)) {
            checks.add(claim, claims, now);
        }
        claim(claim);
    }

    public void claim(OwnerClaim claim) {
        if (!claims.contains(claim)) {
            claims.add(claim);
        }
        active = true;
        changed();
    }

    /** A host holds it. If it is newer than the last renewal that these records have, the lease may be long replaced. */
    public void adopt(OwnerClaim claim, Instant sentAt) {
        if (!claims.contains(claim) && lease != null && expiresAt != null && sentAt.isAfter(expiresAt.minus(lease))) {
            expiresAt = null;
            graceEndsAt = null;
        }
        checks.remove(claim.uid());
        claim(claim);
    }

    /** Without a duration, renews the lease that there is. */
    public void renew(@Nullable Duration duration, Instant now) {
        lease = duration == null ? lease : duration;
        expiresAt = lease == null ? null : now.plus(lease);
        heldByFreeze = false;
        graceEndsAt = null;
        idleSince = null;
        active = true;
        changed();
    }

    public void release(Stamp stamp) {
        releasedAt = Times.latest(releasedAt, stamp.sentAt());
        releases.add(stamp);
        releaseAll(stamp.by());
    }

    public void left(String uid) {
        claims.removeIf(claim -> claim.uid().equals(uid));
        released.remove(uid);
        checks.remove(uid);
        changed();
    }

    /** Repeats the release of one claim, or with no uid of all that were released. */
    public void remind(@Nullable String uid) {
        for (OwnerClaim claim : claims) {
            String by = released.get(claim.uid());
            if (by != null && (uid == null || uid.equals(claim.uid()))) {
                send(new Message.Release(name, claim, by, releasedAt));
            }
        }
    }

    /** Whether a DELETE sent then has been heard, and all that it released is detached. */
    public boolean releasedSince(Instant sentAt) {
        return ended || (releasedAt != null && !releasedAt.isBefore(sentAt) && released.isEmpty());
    }

    public OwnerView view() {
        OwnerView.State state = !released.isEmpty()
                ? OwnerView.State.RELEASING
                : active && !ended ? OwnerView.State.ACTIVE : OwnerView.State.RELEASED;
        String reason = claims.stream()
                .filter(claim -> released.containsKey(claim.uid()))
                .findFirst()
                .map(first ->
                        "Attachments still detaching: %d. The first is %s of volume %s on node %s; see: berth explain %s"
                                .formatted(released.size(), first.name(), first.volume(), first.node(), first.volume()))
                .orElse(
                        graceEndsAt == null
                                ? null
                                : heldByFreeze
                                        ? "The lease has run out, and releases nothing while the cluster is frozen."
                                        : "The lease has run out. Unless it is renewed, all is released at "
                                                + Times.format(graceEndsAt) + ".");
        return new OwnerView(name, state, lease, expiresAt, List.copyOf(claims), reason);
    }

    @Override
    public void settle(Instant now) {
        // A late timer shows an outage, during which no renewal could arrive. The grace then starts again.
        boolean graceUnwatched = graceEndsAt == null || (now.isAfter(graceEndsAt.plus(LATE)) && !checkingFreeze);
        if (expiresAt != null && !expiresAt.isAfter(now) && graceUnwatched) {
            graceEndsAt = now.plus(GRACE);
            changed();
        } else if (graceIsOver(now) && (claims.isEmpty() || !rules().has(Change.HOLD_LEASES))) {
            endLease();
        }
        boolean idle = claims.isEmpty() && lease == null;
        idleSince = !idle ? null : idleSince == null ? now : idleSince;
        if (!ended && idleSince != null && !idleSince.plus(lifetimeWhenIdle()).isAfter(now)) {
            ended = true;
            changed();
        }
    }

    @Override
    public Optional<Step> begin(Instant now) {
        if (checkingFreeze || !graceIsOver(now)) {
            return checks.begin(cluster, claims, now);
        }
        checkingFreeze = true;
        return Optional.of(CHECK_FREEZE.step(
                new Call.AboutCluster(SendWindow.opening(now, SendWindow.LENGTH), cluster), null, null, null));
    }

    /** A thaw is followed by a whole grace, in which a holder that was kept from renewing can do so. */
    @Override
    public void succeeded(Step step, Reply reply, Instant now) {
        if (reply instanceof ClaimCheck.Unheld unheld) {
            checks.succeeded((ClaimCheck) step.call(), unheld).forEach(this::left);
            return;
        }
        boolean frozen = ((Reply.Frozen) reply).frozen();
        checkingFreeze = false;
        if (graceIsOver(now) && !frozen && !heldByFreeze) {
            endLease();
        } else if (graceIsOver(now)) {
            heldByFreeze = frozen;
            graceEndsAt = now.plus(GRACE);
            changed();
        }
    }

    @Override
    public void failed(Step step, StepFailure failure, Instant now) {
        if (step.kind() == StepKind.CHECK_CLAIMS) {
            checks.failed(now);
            return;
        }
        checkingFreeze = false;
        graceEndsAt = graceEndsAt == null ? null : now.plus(GRACE);
        changed();
    }

    @Override
    public void undeliverable(Message message, boolean forGood, Instant now) {
        if (forGood && message instanceof Message.Release release) {
            left(release.claim().uid());
        }
    }

    @Override
    public void recover(Instant endedAt, Instant now) {
        remind(null);
    }

    @Override
    public Optional<Instant> nextWake(Instant now) {
        return Times.earliestAfter(
                now,
                Stream.of(
                        expiresAt,
                        graceEndsAt,
                        checks.next(now),
                        idleSince == null ? null : idleSince.plus(lifetimeWhenIdle())));
    }

    @Override
    public String wakeSummary(Instant at, Instant now) {
        return at.equals(graceEndsAt)
                ? "Release all unless the lease is renewed"
                : at.equals(expiresAt)
                        ? "Check the lease"
                        : claims.isEmpty()
                                ? "Forget this owner if it is still unused"
                                : "Check that each claim has its attachment";
    }

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public OwnerState memo() {
        return this;
    }

    @Override
    public MemoLag memoLag() {
        return apiReadsHistory() ? MemoLag.NEVER.unlessLarge(claims.size()) : MemoLag.NEVER;
    }

    @Override
    public ClusterId cluster() {
        return cluster;
    }

    @Override
    public String details(Instant now) {
        OwnerView view = view();
        return "**%s** is %s. %s\n\n%s"
                .formatted(
                        Markdown.text(name.value()),
                        Kebab.of(view.state()),
                        Markdown.text(view.reason()),
                        Markdown.list(claims.stream()
                                .map(claim -> claim.name() + " of volume " + claim.volume() + " on " + claim.node())));
    }

    /** A released owner stays for as long as a request sent before its release could still be delivered. */
    private Duration lifetimeWhenIdle() {
        return active ? IDLE : Stamp.LIFETIME.plus(SendWindow.CLOCK_SKEW);
    }

    private boolean graceIsOver(Instant now) {
        return graceEndsAt != null && !graceEndsAt.isAfter(now);
    }

    private void endLease() {
        releaseAll("the end of the lease of " + name);
    }

    private void releaseAll(String by) {
        for (OwnerClaim claim : claims) {
            released.put(claim.uid(), by);
            checks.remove(claim.uid());
        }
        remind(null);
        lease = null;
        expiresAt = null;
        graceEndsAt = null;
        idleSince = null;
        active = false;
        changed();
    }
}
