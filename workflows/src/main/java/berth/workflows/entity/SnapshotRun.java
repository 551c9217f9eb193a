package berth.workflows.entity;

import berth.core.Stamp;
import berth.core.plugin.ControllerInfo;
import berth.core.secret.Credentials;
import berth.core.snapshot.SnapshotRequest;
import berth.core.snapshot.SnapshotState;
import berth.workflows.api.Refusals;
import berth.workflows.api.SnapshotWorkflow;
import berth.workflows.api.Start;

/** One run of a snapshot's workflow. */
final class SnapshotRun implements SnapshotWorkflow {
    private final OnDemand<SnapshotState> snapshot;

    SnapshotRun(Start<SnapshotState> start) {
        snapshot = new OnDemand<>(start, finished -> {});
    }

    @Override
    public void run(Start<SnapshotState> start) {
        snapshot.run();
    }

    @Override
    public void checkDefine(SnapshotRequest request) {
        Refusals.validate(() -> {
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
        Refusals.validate(() -> stamp.requireFresh(EntityLoop.now()));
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
