package berth.workflows.snapshot;

import berth.model.secret.Credentials;
import berth.workflows.info.ControllerInfo;
import berth.workflows.message.Dependant;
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
                snapshot.requireNotOvertaken(request.stamp());
                SnapshotState.checkCreate(request, EntityLoop.now());
            } else {
                snapshot.require()
                        .checkRepeat(
                                request.volume(),
                                request.parameters(),
                                request.existing() == null
                                        ? null
                                        : request.existing().snapshotId());
            }
        });
    }

    @Override
    public void define(SnapshotRequest request) {
        if (snapshot.entity().isEmpty()) {
            snapshot.create(SnapshotState.askedFor(request), request.plugin());
        }
        snapshot.entity().ifPresent(state -> state.askedFor(request.stamp()));
    }

    @Override
    public void checkDelete(boolean force, Stamp stamp, boolean destroy) {
        RefusalFailures.validate(() -> {
            stamp.requireFresh(EntityLoop.now());
            snapshot.entity().ifPresent(state -> state.checkDelete(stamp));
        });
    }

    @Override
    public void delete(boolean force, Stamp stamp, boolean destroy) {
        snapshot.delete((state, now) -> state.askedToDelete(force, stamp, destroy));
    }

    @Override
    public void forestall(Stamp stamp) {
        snapshot.forestall(stamp, (state, now) -> state.deleteIfAllowed(stamp));
    }

    @Override
    public void checkDependant(Dependant copy) {
        RefusalFailures.validate(() -> snapshot.require().checkDependant(copy, EntityLoop.now()));
    }

    @Override
    public void addDependant(Dependant copy) {
        snapshot.apply((state, now) -> state.dependants().add(copy));
    }

    @Override
    public void copyDone(String uid) {
        snapshot.apply((state, now) -> state.dependants().remove(uid));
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
