package berth.workflows.owner;

import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.owner.rules.OwnerView;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.runtime.EntityLoop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of an owner's workflow. */
public final class OwnerRun implements OwnerWorkflow {
    private final EntityLoop<OwnerState> loop;
    private final OwnerState owner;

    public OwnerRun(Start<OwnerState> start) {
        loop = new EntityLoop<>(start);
        owner = loop.entity();
    }

    @Override
    public void run(Start<OwnerState> start) {
        loop.run();
    }

    @Override
    public void checkClaim(OwnerClaim claim, Stamp stamp) {
        RefusalFailures.validate(() -> owner.checkClaim(stamp, EntityLoop.now()));
    }

    @Override
    public void claim(OwnerClaim claim, Stamp stamp) {
        owner.askedBy(stamp);
        loop.apply(now -> owner.claimAhead(claim, now));
    }

    @Override
    public void checkAdopt(OwnerClaim claim, Instant sentAt, Stamp stamp) {
        RefusalFailures.validate(() -> owner.check(stamp, EntityLoop.now()));
    }

    @Override
    public void adopt(OwnerClaim claim, Instant sentAt, Stamp stamp) {
        loop.apply(now -> owner.adopt(claim, sentAt));
    }

    @Override
    public void checkRenew(@Nullable Duration lease, Stamp stamp) {
        RefusalFailures.validate(() -> owner.check(stamp, EntityLoop.now()));
    }

    @Override
    public OwnerView renew(@Nullable Duration lease, Stamp stamp) {
        owner.askedBy(stamp);
        loop.apply(now -> owner.renew(lease, now));
        return owner.view();
    }

    @Override
    public void release(Stamp stamp) {
        owner.askedBy(stamp);
        loop.apply(now -> owner.release(stamp));
    }

    @Override
    public void left(String uid) {
        loop.apply(now -> owner.left(uid));
    }

    @Override
    public void allLeft(List<String> uids) {
        loop.apply(now -> uids.forEach(owner::left));
    }

    @Override
    public void remind(String uid) {
        loop.apply(now -> owner.remind(uid));
    }

    @Override
    public void remindAll(List<String> uids) {
        loop.apply(now -> uids.forEach(owner::remind));
    }
}
