package berth.cli.histories;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.e2e.Stacks;
import berth.cli.recording.HistoryFiles;
import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.Status;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Takes every kind of workflow through its paces on a real server, and saves the histories for the replay test. */
@EnabledIfSystemProperty(named = "berth.record", matches = ".+", disabledReason = "it records; see docs/testing.md")
class HistoriesIT {
    private final Path folder =
            Path.of(System.getProperty("berth.root"), HistoryFiles.KEPT).resolve(System.getProperty("berth.record"));
    private Stack stack;
    private StrictDriver disk;
    private RawRestClient api;

    @Test
    void recordEveryWorkflowType() {
        assertThat(folder).as("recorded histories are never replaced").doesNotExist();
        try (Stack started = Stacks.start()) {
            stack = started;
            disk = stack.driver("disk", DriverFeature.usual());
            TestCluster cluster = stack.cluster("default");
            cluster.startWorker(List.of(disk), "--rpc-timeout=20s");
            TestNode n1 = cluster.startNode("n1", List.of(disk));
            cluster.startNode("n2", List.of(disk));
            api = cluster.awaitReady().api();

            wholeLife();
            unfinished();
            operatorsExits();
            deadHost(n1);
            save("node", "node/default/n1");
            save("plugin", "plugin/default/disk");
            save("cluster", "cluster/default");
            for (String type :
                    List.of("ExternalId", "Audit", "AuditTurn", "VolumeStats", "StorageCapacity", "ForeignVolumes")) {
                JsonNode ended = stack.temporal()
                        .json(
                                "workflow",
                                "list",
                                "--query=WorkflowType = '" + type + "' AND ExecutionStatus = 'Completed'");
                save(type, ended.at("/0/execution/workflowId").asText());
            }
            assertThat(stack.breaches()).isEmpty();
        }
    }

    private void wholeLife() {
        TestVolume db = volume("whole-life").apply("'capacity':{'min':'1GiB'}", "'secrets':{'key':'example'}");
        api.put("/owners/job", "{'lease':'1h'}").expect(200);
        db.attach("first", "n1", "'owner':'job'");
        db.beginAttach("second", "n2", "'queue':true");
        db.apply("'capacity':{'min':'2GiB'}", "'mutableParameters':{'iops':'100'}");
        api.get(db.route() + "/stats").expect(200);
        api.get("/plugins/disk/capacity").expect(200);
        api.get("/plugins/disk/volumes").expect(200);
        api.put("/snapshots/nightly", "{'volume':'whole-life'}").expect(200);
        api.delete("/snapshots/nightly").expect(200);
        save("snapshot", "snapshot/default/nightly");
        api.delete("/owners/job").expect(200);
        save("owner", "owner/default/job");
        db.awaitAttached("second");
        disk.admin().dropAttachment(db.id(), "n2");
        assertThat(api.post("/gc").expect(200).list("findings")).isNotEmpty();
        db.detach("second");
        db.destroy();
        save(db);
    }

    private void unfinished() {
        TestVolume db = volume("mid-attach").register();
        Fault hang = disk.on(Rpc.NODE_STAGE).of(db.id()).hold();
        db.beginAttach("a", "n2");
        hang.awaitHits(1);
        save(db);
        api.delete(db.route("a") + TestVolume.NO_WAIT).expect(202);
        Await.that("the call is cancelled")
                .until(() -> history(db).toString().contains("\"CANCELLED\"")
                        || !db.calls(Rpc.NODE_UNSTAGE).isEmpty());
        hang.lift();
        db.awaitDetached("a");
        save("volume-cancelled", "volume/default/mid-attach");

        TestVolume stuck = volume("stuck-detach").register();
        stuck.attach("a", "n2");
        disk.node("n2").stop();
        stuck.beginDetach("a");
        api.await(
                stuck.route("a"),
                "a third round",
                answer -> answer.at("attempts").asInt() >= 3);
        save(stuck);
        disk.node("n2").start();
        stuck.awaitDetached("a");
    }

    private void operatorsExits() {
        TestVolume db = volume("forced").register();
        disk.on(Rpc.NODE_PUBLISH).of(db.id()).times(1).fail(Status.Code.INVALID_ARGUMENT);
        db.putAttachment("a", "n2", TestVolume.UNTIL_DONE).expect(422);
        db.attach("a", "n2");
        disk.on(Rpc.CONTROLLER_UNPUBLISH).of(db.id()).fail(Status.Code.UNIMPLEMENTED);
        db.beginDetach("a");
        db.await("a", "waitingFor", "operator");
        api.delete(db.route("a") + "?force=true").expect(200);
        save(db);

        TestVolume ended = volume("recovered").register();
        ended.attach("a", "n2");
        stack.temporal().cli("workflow", "terminate", "--workflow-id=volume/default/recovered");
        api.post(ended.route() + "/recover").expect(200);
        ended.detach("a");
        save(ended);
    }

    private void deadHost(TestNode n1) {
        TestVolume db = volume("fenced").register();
        db.attach("a", "n1");
        n1.reboot();
        Await.that("the mount is back").until(() -> db.calls(Rpc.NODE_PUBLISH).size() == 2);
        db.awaitAttached("a");
        n1.worker().kill();
        db.beginDetach("a");
        disk.admin().fenced("n1", true);
        api.put("/nodes/n1/fence" + TestVolume.UNTIL_DONE, "").expect(200);
        n1.worker().start();
        api.delete("/nodes/n1/fence" + TestVolume.UNTIL_DONE).expect(200);
        api.put("/nodes/n1/drain", "").expect(200);
        save(db);
    }

    private TestVolume volume(String id) {
        return new TestVolume(api, disk, id);
    }

    private JsonNode history(TestVolume volume) {
        return stack.temporal().history("volume/default/" + volume.id());
    }

    private void save(TestVolume volume) {
        save("volume-" + volume.id(), "volume/default/" + volume.id());
    }

    private void save(String name, String workflowId) {
        HistoryFiles.write(folder.resolve(name + ".json.gz"), stack.temporal().history(workflowId));
    }
}
