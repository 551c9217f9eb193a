package berth.workflows.snapshot;

import berth.model.secret.Credentials;
import berth.workflows.info.ControllerInfo;
import berth.workflows.message.Stamp;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.runtime.EntityLoop;
import berth.workflows.runtime.LazyEntityLoop;
import berth.workflows.snapshot.rules.SnapshotRequest;
import berth.workflows.snapshot.rules.SnapshotState;

/** One run of a snapshot's workflow. */
public final class SnapshotRun implements SnapshotWorkflow {
    private final LazyEntityLoop<SnapshotState> snapshot;

    public SnapshotRun(Start<SnapshotState> start) {
        snapshot = new LazyEntityLoop<>(start);
    }

    @Override
    public void run(Start<SnapshotState> start) {
        snapshot.run();
    }

    @Override
    public void checkDefine(SnapshotRequest request) {
        RefusalFailures.validate(() -> {
            if (snapshot.vacant()) {
                SnapshotState.checkCreate(request, EntityLoop.now());
            } else {
                snapshot.require().checkRepeat(request.volume(), request.parameters());
            }
        });
    }

    @Override
    public void define(SnapshotRequest request) {
        if (snapshot.entity().isEmpty()) {
            snapshot.create(new SnapshotState(request));
        }
    }

    @Override
    public void checkDelete(boolean force, Stamp stamp) {
        RefusalFailures.validate(() -> stamp.requireFresh(EntityLoop.now()));
    }

    @Override
    public void delete(boolean force, Stamp stamp) {
        snapshot.delete((state, now) -> state.delete(force));
    }

    @Override
    public void renewCredentials(Credentials credentials) {
        snapshot.apply((state, now) -> state.renewCredentials(credentials, now));
    }

    @Override
    public void controllerChanged(ControllerInfo info) {
        snapshot.apply((state, now) -> state.controllerChanged(info, now));
    }

    @Override
    public void retryNow() {
        snapshot.apply(SnapshotState::retryNow);
    }
}
