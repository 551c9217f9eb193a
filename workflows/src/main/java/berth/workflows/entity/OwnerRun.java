package berth.workflows.entity;

import berth.core.Stamp;
import berth.core.owner.OwnerClaim;
import berth.core.owner.OwnerState;
import berth.core.view.OwnerView;
import berth.workflows.api.OwnerWorkflow;
import berth.workflows.api.Refusals;
import berth.workflows.api.Start;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One run of an owner's workflow. */
final class OwnerRun implements OwnerWorkflow {
    private final EntityLoop<OwnerState> loop;
    private final OwnerState owner;

    OwnerRun(Start<OwnerState> start) {
        loop = new EntityLoop<>(start, finished -> {});
        owner = loop.entity();
    }

    @Override
    public void run(Start<OwnerState> start) {
        loop.run();
    }

    @Override
    public void checkClaim(OwnerClaim claim, Stamp stamp) {
        Refusals.validate(() -> owner.checkClaim(stamp, EntityLoop.now()));
    }

    @Override
    public void claim(OwnerClaim claim, Stamp stamp) {
        loop.apply(now -> owner.claim(claim));
    }

    @Override
    public void checkRenew(@Nullable Duration lease, Stamp stamp) {
        Refusals.validate(() -> owner.check(stamp, EntityLoop.now()));
    }

    @Override
    public OwnerView renew(@Nullable Duration lease, Stamp stamp) {
        loop.apply(now -> owner.renew(lease, now));
        return owner.view();
    }

    @Override
    public void release(Stamp stamp) {
        loop.apply(now -> owner.release(stamp));
    }

    @Override
    public void left(String uid) {
        loop.apply(now -> owner.left(uid));
    }

    @Override
    public void remind(String uid) {
        loop.apply(now -> owner.remind(uid));
    }
}
