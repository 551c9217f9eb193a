package berth.activities.cluster;

import berth.activities.call.ClusterLock;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import io.grpc.Context;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowTargetOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/**
 * The lock of a serial controller: a workflow that no worker runs, whose ID is unique while it is open. If its holder
 * dies, it times out once the holder's call can no longer be running.
 */
public final class ControllerLock implements ClusterLock {
    private static final String TYPE = "ControllerLock";
    private static final Duration POLL = Duration.ofMillis(50);

    private final EntityClient entities;
    private final ClusterId cluster;
    private final PluginName plugin;
    private final String workflowId;
    private final String holder = UUID.randomUUID().toString();

    public ControllerLock(EntityClient entities, ClusterId cluster, PluginName plugin) {
        this.entities = entities;
        this.cluster = cluster;
        this.plugin = plugin;
        this.workflowId = WorkflowIds.controllerLock(cluster, plugin);
    }

    /** One thread of a process at a time may call it. */
    @Override
    public Optional<Runnable> acquire(SendWindow window) {
        try {
            while (Instant.now().isBefore(window.sendBy())) {
                Optional<String> run =
                        tryStart(Duration.between(Instant.now(), window.quietAt(StepKind.Side.CONTROLLER)));
                if (run.isPresent()) {
                    return Optional.of(() -> release(run.get()));
                }
                // It is this process's own if an earlier start or release went unanswered.
                entities.read(workflowId, String.class)
                        .filter(lock -> lock.running() && lock.state().equals(holder))
                        .ifPresent(lock -> release(lock.runId()));
                if (!Threads.pause(POLL)) {
                    break;
                }
            }
            return Optional.empty();
        } catch (Refusal temporalUnreachable) {
            return Optional.empty();
        }
    }

    private Optional<String> tryStart(Duration longest) {
        WorkflowOptions options = EntityClient.options(cluster, workflowId, plugin)
                .setTaskQueue(TaskQueues.controller(cluster, plugin))
                .setWorkflowExecutionTimeout(longest)
                .setMemo(Map.of(Attributes.MEMO, holder))
                .build();
        return TemporalCalls.call(() -> {
            try {
                return Optional.of(entities.client()
                        .newUntypedWorkflowStub(TYPE, options)
                        .start()
                        .getRunId());
            } catch (WorkflowExecutionAlreadyStarted taken) {
                return Optional.empty();
            }
        });
    }

    private void release(String runId) {
        WorkflowExecution run = WorkflowExecution.newBuilder()
                .setWorkflowId(workflowId)
                .setRunId(runId)
                .build();
        // Outside the activity's context, which is cancelled with its step.
        Context.ROOT.run(() -> {
            try {
                TemporalCalls.ifRunning(() -> entities.client()
                        .newUntypedWorkflowStub(WorkflowTargetOptions.newBuilder()
                                .setWorkflowExecution(run)
                                .build())
                        .terminate("released"));
            } catch (Refusal temporalUnreachable) {
                LoggerFactory.getLogger(ControllerLock.class)
                        .warn("The lock of plugin {} is left to time out.", plugin);
            }
        });
    }
}
