package berth.workflows.freeze;

import berth.model.csi.CsiRpc;
import berth.model.id.NodeId;
import berth.model.report.RecoveryEntry;
import berth.workflows.activity.ActivityPolicies;
import berth.workflows.activity.ClusterActivities;
import berth.workflows.activity.FreezeActivities;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.entity.Markdown;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.inquiry.InquiryRuns;
import berth.workflows.message.Stamp;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.runtime.EntityLoop;
import berth.workflows.step.TaskQueues;
import io.temporal.activity.ActivityOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.ContinueAsNewOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Waits for every host's report and for the storage to agree, or for an operator, and then wakes what was held. */
public final class FreezeRun implements FreezeWorkflow {
    /** Long enough for every running node worker to notice, and to be listed if its workflow is new. */
    private static final Duration SHORTEST = Duration.ofSeconds(8);

    private static final Duration FOR_NODES = Duration.ofSeconds(5);
    private static final Duration FOR_OPERATOR = Duration.ofSeconds(30);
    private static final Duration LONGEST_LISTING = Duration.ofMinutes(8);
    private static final int LONG_HISTORY = 500;

    private final FreezeState state;
    private boolean woken;
    private boolean listed;

    public FreezeRun(FreezeState state) {
        this.state = state;
    }

    /** A cancellation from the web UI is ignored, since nothing would then wake the calls that are held. */
    @Override
    public void run(FreezeState same) {
        Workflow.newDetachedCancellationScope(() -> {
                    while (state.frozen()) {
                        woken = false;
                        Duration pause = survey();
                        Workflow.await(pause, () -> woken || !state.frozen());
                        if (state.frozen() && Workflow.getInfo().getHistoryLength() > LONG_HISTORY) {
                            continueAsNew();
                        }
                    }
                    // Twice, since a list shows a volume as stuck only some time after its call was held.
                    wakeHeldCalls();
                    Workflow.sleep(FOR_NODES);
                    wakeHeldCalls();
                })
                .run();
    }

    @Override
    public void reported(NodeId node, Instant since, List<RecoveryEntry> entries) {
        if (since.equals(state.since())) {
            state.reportedBy(node, entries);
            writeMemo();
            woken = true;
        }
    }

    @Override
    public void checkThaw(Stamp stamp) {
        RefusalFailures.validate(() -> stamp.requireFresh(EntityLoop.now()));
    }

    @Override
    public void thaw(Stamp stamp) {
        state.thaw(stamp.by(), EntityLoop.now());
        writeMemo();
    }

    /** Thaws the cluster if nothing is awaited. Returns how long to wait before the next look. */
    private Duration survey() {
        boolean mayThaw = state.thawsByItself()
                && !EntityLoop.now().isBefore(state.since().plus(SHORTEST));
        List<String> awaited = new ArrayList<>();
        Duration pause = state.thawsByItself() ? FOR_NODES : FOR_OPERATOR;
        try {
            FreezeActivities.Awaited found = Workflow.newActivityStub(
                            FreezeActivities.class, ActivityPolicies.forChore("Which nodes have yet to report?"))
                    .awaited(state.cluster(), state.since(), state.reported());
            awaited.addAll(found.nodes());
            if (awaited.isEmpty() && (mayThaw || (!state.thawsByItself() && state.followsRestore() && !listed))) {
                listed = true;
                found.plugins().forEach(plugin -> awaited.addAll(awaitedInStorage(plugin)));
                pause = FOR_OPERATOR;
            }
        } catch (ActivityFailure failure) {
            awaited.add("The nodes could not be listed: " + InquiryRuns.explain(failure));
        }
        boolean thaws = mayThaw && awaited.isEmpty();
        if (thaws) {
            state.thaw("every node's report", EntityLoop.now());
        }
        if (state.awaits(awaited) || thaws) {
            writeMemo();
        }
        return pause;
    }

    private static List<String> awaitedInStorage(PluginRef subject) {
        ActivityOptions listing = ActivityPolicies.forQuestion(
                TaskQueues.controller(subject.cluster(), subject.plugin()),
                "Where does plugin " + subject.plugin() + " have the volumes?",
                CsiRpc.LIST_VOLUMES,
                LONGEST_LISTING);
        try {
            return Workflow.newActivityStub(StorageActivities.class, listing)
                    .inventory(subject, true)
                    .unknownHosts()
                    .stream()
                    .map(found ->
                            "The storage has volume %s on host %s, which is no node that berth knows: start its worker, or detach the volume there."
                                    .formatted(found.volume(), found.csiNodeId()))
                    .toList();
        } catch (ActivityFailure failure) {
            return List.of("The storage of plugin " + subject.plugin() + " could not be listed: "
                    + InquiryRuns.explain(failure));
        }
    }

    private void wakeHeldCalls() {
        Workflow.newActivityStub(ClusterActivities.class, ActivityPolicies.forChore("Make every held call due"))
                .retryAll(state.cluster());
    }

    private void writeMemo() {
        Workflow.upsertMemo(Map.of(Attributes.MEMO, state));
        Workflow.setCurrentDetails(
                Markdown.text(state.frozen() ? state.reason() : "Thawed by " + state.thawedBy() + "."));
    }

    private void continueAsNew() {
        Workflow.continueAsNew(
                ContinueAsNewOptions.newBuilder()
                        .setMemo(Map.of(Attributes.MEMO, state))
                        .setTypedSearchAttributes(Workflow.getTypedSearchAttributes())
                        .build(),
                state);
    }
}
