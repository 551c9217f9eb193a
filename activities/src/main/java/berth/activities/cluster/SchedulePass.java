package berth.activities.cluster;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.text.Names;
import berth.temporal.CopyGuard;
import berth.temporal.EntityClient;
import berth.temporal.NoAnswer;
import berth.temporal.SnapshotStarter;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.temporal.UpdateSender;
import berth.temporal.VolumeAdoption;
import berth.workflows.activity.ScheduleActivities;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.ledger.Scheduled;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.KeepRule;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import io.grpc.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a run's snapshots and deletes the oldest, one volume at a time. A snapshot's name follows from its run, so a
 * pass can be repeated. Lists only say where to look: each snapshot that counts as kept is read directly.
 */
final class SchedulePass {
    /** Each is an entry in the schedule's state. */
    private static final int MOST_VOLUMES = 10_000;

    private static final int MOST_NAMED = 3;
    private static final int LONGEST_STEM = 100;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final EntityClient entities;
    private final ScheduleActivities.Pass call;
    private final ClusterId cluster;
    private final InstantSource clock;
    private final List<String> failures = new ArrayList<>();
    private final Map<PluginName, ClusterContext> contexts = new HashMap<>();
    private boolean unfinished;

    private record Listed(SnapshotName name, Instant dueAt) {}

    SchedulePass(EntityClient entities, ScheduleActivities.Pass call, InstantSource clock) {
        this.entities = entities;
        this.call = call;
        this.cluster = call.cluster();
        this.clock = clock;
    }

    ScheduleActivities.Passed run() {
        NavigableMap<VolumeId, String> uids = new TreeMap<>();
        entities.scan(Attributes.living(VolumeWorkflow.TYPE, cluster), VolumeState.class, listed -> {
            if (selects(listed.state())) {
                uids.put(listed.state().id(), listed.state().uid());
            }
        });
        if (uids.size() > MOST_VOLUMES) {
            failures.add("It selects %d volumes, and only the first %d get snapshots. Split it."
                    .formatted(uids.size(), MOST_VOLUMES));
        }
        SetMultimap<String, Listed> own = HashMultimap.create();
        entities.scan(
                Attributes.living(SnapshotWorkflow.TYPE, cluster),
                SnapshotState.class,
                listed -> scheduled(listed.state())
                        .ifPresent(origin -> own.put(
                                origin.volumeUid(),
                                new Listed(listed.state().request().name(), origin.dueAt()))));
        List<ScheduleActivities.Newest> newest = new ArrayList<>();
        for (VolumeId id : Iterables.limit(uids.keySet(), MOST_VOLUMES)) {
            String uid = requireNonNull(uids.get(id));
            Stopwatch took = Stopwatch.createStarted();
            newest.add(new ScheduleActivities.Newest(id, visit(id, uid, own.get(uid))));
            // It works a third of the time, which leaves Temporal the rest for attaches.
            if (Context.current().isCancelled()
                    || (uids.size() > 1
                            && !Threads.pause(
                                    Comparators.min(took.elapsed().multipliedBy(2), Duration.ofSeconds(1))))) {
                throw new NoAnswer();
            }
        }
        return new ScheduleActivities.Passed(
                newest, failures.size(), failures.stream().limit(MOST_NAMED).toList(), unfinished);
    }

    /** Returns when its newest ready snapshot was asked for. Whatever fails here stops no other volume. */
    private @Nullable Instant visit(VolumeId id, String uid, Set<Listed> listed) {
        Listed current = new Listed(nameOf(id), call.dueAt());
        List<Listed> newestFirst = Stream.concat(Stream.of(current), listed.stream())
                .distinct()
                .sorted(Comparator.comparing(Listed::dueAt).reversed())
                .toList();
        Instant newest = null;
        try {
            Map<SnapshotName, StoredEntity<SnapshotState>> found = new LinkedHashMap<>();
            newestFirst.forEach(each -> read(each.name(), uid).ifPresent(snapshot -> found.put(each.name(), snapshot)));
            List<SnapshotView> views = found.values().stream()
                    .map(snapshot -> snapshot.state().view(snapshot.seen()))
                    .toList();
            KeepRule rule = KeepRule.of(views, call.spec().keep(), call.takes() ? current.name() : null);
            newest = rule.newest();
            views.stream()
                    .filter(view -> view.state() != Phase.READY)
                    .forEach(view -> noteUnready(
                            id,
                            requireNonNull(found.get(view.name())),
                            view,
                            view.name().equals(current.name())));
            rule.expired().forEach(name -> delete(id, requireNonNull(found.get(name))));
            if (rule.takes()) {
                take(id, uid, current.name());
            }
        } catch (Refusal refusal) {
            fail(id, refusal.problem().detail());
        }
        return newest;
    }

    private void noteUnready(VolumeId id, StoredEntity<SnapshotState> snapshot, SnapshotView view, boolean ofThisRun) {
        entities.reviveIfTerminated(SnapshotWorkflow.TYPE, snapshot, view.plugin());
        unfinished |= view.state() == Phase.CREATING;
        if (view.state() == Phase.CREATING && !ofThisRun && call.takes()) {
            fail(
                    id,
                    "It got no snapshot, since %s is still being made. %s"
                            .formatted(
                                    view.name(),
                                    Objects.toString(view.progress().reason(), "")));
        } else if (ofThisRun
                && (snapshot.state().refusal().isPresent() || view.progress().lastError() != null)) {
            fail(id, Objects.toString(view.progress().reason(), "Snapshot " + view.name() + " failed."));
        }
    }

    private void take(VolumeId id, String uid, SnapshotName name) {
        StoredEntity<VolumeState> volume = entities.living(WorkflowIds.volume(cluster, id), VolumeState.class)
                .filter(found -> found.state().uid().equals(uid) && selects(found.state()))
                .orElse(null);
        if (volume != null && volume.terminated()) {
            fail(id, "Its workflow was terminated. Run: berth volume recover " + id);
        } else if (volume != null) {
            ClusterContext context =
                    contexts.computeIfAbsent(volume.state().plugin(), new VolumeAdoption(entities, cluster)::context);
            unfinished = true;
            new SnapshotStarter(entities, UpdateSender.DIRECT)
                    .take(
                            name,
                            volume.state(),
                            call.spec().parameters(),
                            context,
                            stamp(),
                            new Scheduled(call.name(), uid, call.dueAt()));
        }
    }

    /** One that a restore is reading stays until a later pass, as do all while the cluster is frozen. */
    private void delete(VolumeId id, StoredEntity<SnapshotState> snapshot) {
        if (entities.freezes().recent(cluster).isPresent()) {
            return;
        }
        try {
            entities.reviveIfTerminated(
                    SnapshotWorkflow.TYPE, snapshot, snapshot.state().request().plugin());
            CopyGuard.direct(entities)
                    .releaseFinished(snapshot.workflowId(), snapshot.state().dependants());
            TemporalCalls.ifRunning(() -> entities.running(SnapshotWorkflow.class, snapshot.workflowId())
                    .delete(false, stamp(), true));
        } catch (Refusal refusal) {
            unfinished = true;
            if (refusal.problem().code() != ProblemCode.VOLUME_IN_USE) {
                fail(id, refusal.problem().detail());
            }
        }
    }

    /** Empty unless it is this schedule's, and of that volume. */
    private Optional<StoredEntity<SnapshotState>> read(SnapshotName name, String volumeUid) {
        return entities.read(WorkflowIds.snapshot(cluster, name), SnapshotState.class)
                .filter(found -> scheduled(found.state())
                        .filter(origin -> origin.volumeUid().equals(volumeUid))
                        .isPresent());
    }

    private Optional<Scheduled> scheduled(SnapshotState snapshot) {
        return Optional.ofNullable(snapshot.request().scheduled())
                .filter(origin -> origin.schedule().equals(call.name()));
    }

    private boolean selects(VolumeState volume) {
        return volume.phase() == Phase.READY
                && call.spec().selects(volume.spec().labels());
    }

    /** The hash tells schedule a-b of volume c from schedule a of volume b-c. */
    private SnapshotName nameOf(VolumeId id) {
        String stem = call.name() + "-" + id;
        return new SnapshotName(
                stem.substring(0, Math.min(stem.length(), LONGEST_STEM)) + "-" + TIME.format(call.dueAt()) + "-"
                        + Names.sha256(call.name() + "/" + id).substring(0, 6));
    }

    private Stamp stamp() {
        return Stamp.ofWorker("schedule " + call.name(), clock.instant());
    }

    private void fail(VolumeId id, String why) {
        failures.add(("Volume " + id + ": " + why).strip());
    }
}
