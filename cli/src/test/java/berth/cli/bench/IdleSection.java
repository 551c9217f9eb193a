package berth.cli.bench;

import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a cluster with attached volumes does when nobody asks for anything. */
final class IdleSection implements Section {
    /** A detach leaves a timer behind, which lets go of the node a minute later. */
    private static final Duration SETTLING = Duration.ofSeconds(63);

    @Override
    public void run(BenchCluster bench, Figures figures) {
        List<TestVolume> volumes = bench.volumes(bench.scaled(100));
        int seconds = Math.max(11, bench.scaled(25));
        bench.attachAll(volumes);
        Await.letPass(SETTLING);
        Map<String, Long> eventsBefore = historyLengths(bench, volumes);
        int callsBefore = bench.disk.calls().size();

        Await.letPass(Duration.ofSeconds(seconds));

        List<Rpc> calls = bench.disk.calls().stream()
                .skip(callsBefore)
                .map(ReceivedCall::rpc)
                .toList();
        long events = historyLengths(bench, volumes).entrySet().stream()
                .mapToLong(run -> run.getValue() - eventsBefore.getOrDefault(run.getKey(), 0L))
                .sum();
        long probes = calls.stream().filter(Rpc.PROBE::equals).count();
        long audits = calls.stream().filter(Rpc.LIST_VOLUMES::equals).count();
        figures.add("history events of %d attached volumes in %d s".formatted(volumes.size(), seconds), events, "");
        figures.add("Probes in that time", probes, "");
        figures.add("CSI calls other than Probe and the audit's", calls.size() - probes - audits, "");
        bench.detachAll(volumes);
    }

    /** By run ID, so that a run which continues as new counts in full. */
    private static Map<String, Long> historyLengths(BenchCluster bench, List<TestVolume> volumes) {
        WorkflowServiceStubs temporal = WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                .setTarget(bench.stack.temporal().address())
                .build());
        try {
            return volumes.stream()
                    .map(volume -> describe(temporal, "volume/" + bench.cluster.name() + "/" + volume.id()))
                    .collect(Collectors.toMap(
                            run -> run.getExecution().getRunId(), WorkflowExecutionInfo::getHistoryLength));
        } finally {
            temporal.shutdown();
        }
    }

    private static WorkflowExecutionInfo describe(WorkflowServiceStubs temporal, String workflowId) {
        var request = DescribeWorkflowExecutionRequest.newBuilder().setNamespace("default");
        request.getExecutionBuilder().setWorkflowId(workflowId);
        return temporal.blockingStub()
                .describeWorkflowExecution(request.build())
                .getWorkflowExecutionInfo();
    }
}
