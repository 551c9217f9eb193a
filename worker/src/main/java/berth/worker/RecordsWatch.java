package berth.worker;

import berth.activities.node.Ledger;
import berth.activities.node.LedgerEntry;
import berth.activities.node.LedgerUpkeep;
import berth.activities.node.NodeHost;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.report.RecoveryEntry;
import berth.model.text.Kebab;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.rules.NodeState;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.VolumeState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that Temporal's records are older than this host's ledger, or gone, and freezes the cluster. It reports the
 * ledger to any freeze. A restore takes all records back, so it is enough to check each new mark once, and the newest
 * again and again.
 */
final class RecordsWatch {
    private static final Logger LOG = LoggerFactory.getLogger(RecordsWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(4);
    private static final Duration SOON = Duration.ofMillis(500);

    /** How long the mark of a volume outlives its workflow. A restore could bring that back. */
    private static final Duration MARKS_KEPT = Duration.ofDays(30);

    private final ClusterId cluster;
    private final NodeId node;
    private final EntityClient entities;
    private final NodeHost host;
    private final Ledger ledger;
    private final LedgerUpkeep upkeep;
    private final LedgerReporter reporter;
    private final Runnable registerAgain;
    private final Semaphore wakeUps = new Semaphore(0);

    /** The marks that were checked, and those of them that have no records to be checked against. */
    private final Map<VolumeId, Instant> checked = new ConcurrentHashMap<>();

    private final Set<VolumeId> unrecorded = ConcurrentHashMap.newKeySet();
    private final Set<VolumeId> unsettled = new HashSet<>();
    private final Set<VolumeId> toFillIn = ConcurrentHashMap.newKeySet();
    private volatile boolean serving;
    private int round;

    RecordsWatch(ClusterId cluster, NodeId node, EntityClient entities, NodeHost host, Runnable registerAgain) {
        this.cluster = cluster;
        this.node = node;
        this.entities = entities;
        this.host = host;
        this.ledger = host.ledger();
        this.upkeep = new LedgerUpkeep(node, host);
        this.reporter = new LedgerReporter(cluster, node, entities, host);
        this.registerAgain = registerAgain;
        ledger.onOlderStep(volume -> {
            checked.remove(volume);
            wakeUps.release();
        });
    }

    /** Must come before the node's workflow is started again, which would hide a total loss. */
    void beforeRegistering(Optional<NodeState> stored) {
        Optional<Instant> contact = ledger.lastContact();
        if (stored.isEmpty() && contact.isPresent() && isLostSince(contact.get())) {
            LOG.warn("Temporal has lost the records of cluster {}, so it is frozen.", cluster);
            entities.freezes()
                    .freeze(
                            cluster,
                            FreezeState.Cause.LOST_RECORDS,
                            "Node " + node + " found that Temporal has lost all records.");
        }
        ledger.seen(Instant.now(), stored.map(NodeState::fencedAt).orElse(null));
    }

    /** The worker serves its node, which these volumes claim. */
    void serve(List<VolumeId> claims, boolean afterAbsence) {
        claims.stream().filter(volume -> ledger.of(volume).isEmpty()).forEach(toFillIn::add);
        serving = true;
        if (afterAbsence) {
            checked.keySet().removeAll(unrecorded);
            wakeUps.release();
        }
    }

    void stop() {
        serving = false;
    }

    /** Runs until the thread is interrupted. */
    void run() throws InterruptedException {
        Duration pause = INTERVAL;
        while (true) {
            boolean woken = wakeUps.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS);
            wakeUps.drainPermits();
            try {
                pause = !serving || check(woken) ? INTERVAL : SOON;
            } catch (Refusal notNow) {
                LOG.debug("The ledger is compared later: {}", notNow.getMessage());
                pause = SOON;
            }
        }
    }

    /** Returns false if more is to be done at once. */
    boolean check(boolean urgent) {
        ledger.saveAgain();
        for (VolumeId volume : List.copyOf(toFillIn)) {
            read(volume);
            toFillIn.remove(volume);
        }
        Optional<FreezeState> freeze = entities.freezes().current(cluster);
        if (freeze.isPresent() && !freeze.get().hasReported(node)) {
            requireRegistered();
            unsettled.clear();
            unsettled.addAll(reporter.reportTo(freeze.get()));
            LOG.info("Node {} has reported its ledger to the freeze of cluster {}.", node, cluster);
            return true;
        }
        List<LedgerEntry> entries = ledger.newestFirst();
        List<LedgerEntry> held =
                entries.stream().filter(each -> each.holding() != null).toList();
        // Every other round brings one held volume's entry up to date instead.
        boolean anchored = !urgent
                && ++round % 2 == 0
                && !held.isEmpty()
                && read(held.get(round / 2 % held.size()).volume()).isPresent();
        for (LedgerEntry entry : entries) {
            boolean wasChecked = entry.mark().equals(checked.get(entry.volume()));
            if (unsettled.contains(entry.volume())
                    || (wasChecked && (anchored || unrecorded.contains(entry.volume())))) {
                continue;
            }
            if (!isKnown(entry)) {
                mismatch(entry, freeze.isPresent());
                return false;
            }
            checked.put(entry.volume(), entry.mark());
            anchored |= wasChecked && !unrecorded.contains(entry.volume());
        }
        if (!anchored
                && entities.read(WorkflowIds.node(cluster, node), NodeState.class)
                        .isEmpty()) {
            registerAgain.run();
        }
        return true;
    }

    private boolean isKnown(LedgerEntry entry) {
        VolumeState state = read(entry.volume()).orElse(null);
        if (state != null) {
            unrecorded.remove(entry.volume());
            return new NodeInputs(state).knows(node, entry.mark(), ledger.heldUid(entry, state.uid()));
        }
        unrecorded.add(entry.volume());
        if (entry.holding() == null && entry.mark().plus(MARKS_KEPT).isBefore(Instant.now())) {
            ledger.forget(entry);
            checked.remove(entry.volume());
            unrecorded.remove(entry.volume());
        }
        return !ledger.holds(entry);
    }

    private void mismatch(LedgerEntry entry, boolean frozen) {
        NodeState state = requireRegistered();
        checked.remove(entry.volume());
        ledger.seen(Instant.now(), state.fencedAt());
        boolean oneIsMissing = unrecorded.contains(entry.volume())
                && state.claims().stream().anyMatch(claim -> claim.volume().equals(entry.volume()));
        boolean backFromFence = state.fenced() && entry.holding() != null && !ledger.holds(entry);
        if (oneIsMissing || backFromFence) {
            for (RecoveryEntry change : reporter.reportAlone(entry)) {
                LOG.warn(
                        "Volume {} was not as this host has it: {}. {}",
                        change.volume(),
                        Kebab.of(change.kind()),
                        change.detail());
                if (change.kind() == RecoveryEntry.Kind.UNSETTLED) {
                    unsettled.add(entry.volume());
                }
            }
            return;
        }
        String why = "Node %s found that Temporal's records of volume %s are older than its own."
                .formatted(node, entry.volume());
        LOG.warn("{} Cluster {} is frozen.", why, cluster);
        registerAgain.run();
        if (frozen) {
            entities.freezes().freezeAnew(cluster, FreezeState.Cause.OLDER_RECORDS, why);
        } else {
            entities.freezes().freeze(cluster, FreezeState.Cause.OLDER_RECORDS, why);
        }
    }

    /** Throws, and has the worker register, unless the node's workflow has this host in this boot. */
    private NodeState requireRegistered() {
        Optional<StoredEntity<NodeState>> stored = entities.read(WorkflowIds.node(cluster, node), NodeState.class);
        return stored.filter(StoredEntity::running)
                .map(StoredEntity::state)
                .filter(state -> state.report()
                        .filter(report -> report.workerId().equals(host.folder().workerId())
                                && report.bootId().equals(host.bootId().get()))
                        .isPresent())
                .orElseThrow(() -> {
                    if (stored.filter(found -> found.running() && found.state().starting())
                            .isEmpty()) {
                        registerAgain.run();
                    }
                    return ProblemCode.STALE_REQUEST.refusal("Node %s has yet to register.", node);
                });
    }

    /** Once an operator has recovered from a loss, a host that comes late brings nothing but its own ledger. */
    private boolean isLostSince(Instant contact) {
        boolean isNew = entities.living(WorkflowIds.cluster(cluster), ClusterState.class)
                .map(found -> found.state().startedAfter(contact))
                .orElse(true);
        return isNew
                && entities.freezes()
                        .last(cluster)
                        .filter(last -> last.state().has(FreezeState.Cause.LOST_RECORDS))
                        .isEmpty();
    }

    private Optional<VolumeState> read(VolumeId volume) {
        return upkeep.refresh(volume, () -> entities.read(WorkflowIds.volume(cluster, volume), VolumeState.class))
                .map(StoredEntity::state);
    }
}
