package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestVolume;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Crowds, Temporal's limits, and state that only a history has. */
abstract class LoadScenarios extends Scenarios {
    @Test
    void aLargeStateIsReadRecoveredAndReleasedThoughNoMemoHasIt() {
        TestVolume db = created(TestVolume.mode("single-node-writer"));
        String owner = unique("o".repeat(100));
        List<CompletableFuture<RawResponse>> answers = IntStream.range(0, 90)
                .mapToObj(i -> api().begin(
                                "PUT",
                                db.route("a".repeat(120) + i) + TestVolume.NO_WAIT,
                                "{'node':'n1','queue':true,'owner':'" + owner + "'}"))
                .toList();
        answers.forEach(answer -> answer.join().expect(200, 202));
        assertThat(api().get(db.route()).list("attachments")).hasSize(90);
        String id = "volume/main/" + db.id();
        Await.that("a memo with no state")
                .until(() -> stack().temporal()
                                .json("workflow", "describe", "--workflow-id=" + id)
                                .at("/workflowExecutionInfo/memo")
                                .toString()
                                .length()
                        < 500);

        db.beginAttach("last", "n2", "'queue':true", "'owner':'" + owner + "'");
        stack().temporal().terminate(id);
        assertThat(api().post(db.route() + "/recover").expect(200).list("attachments"))
                .hasSize(91);
        api().await(
                        "/attachments?owner=" + owner,
                        "all to be listed",
                        list -> list.list("items").size() == 91);

        api().delete("/owners/" + owner + TestVolume.UNTIL_DONE).expect(200);
        assertThat(api().get(db.route()).list("attachments")).isEmpty();
    }

    @Test
    void aStepThatTheMemoDoesNotShowYetIsStillRead() {
        TestVolume db = created();
        Fault hang = db.driver().on(Rpc.CONTROLLER_PUBLISH).of(db.id()).hold();

        db.beginAttach("app", "n1");

        assertThat(api().get(db.route("app")).expect(200).text("step")).isEqualTo("ControllerPublishVolume");
        api().await(
                        "/attachments?state=attaching&limit=1000",
                        "the list to catch up",
                        list -> list.each("volume").contains(db.id()));
        hang.lift();
        db.awaitAttached("app");
    }

    @Test
    void aNodePastThePollerLimitSaysSoAndAMissingWorkerIsNamed() {
        try (Stack stack = Stacks.start(TakenPolls.SETTINGS, false)) {
            keepingEvidence(stack, () -> {
                StrictDriver disk = stack.driver("disk", DriverFeature.usual());
                TestCluster cluster = stack.awaitApi().cluster("full");
                RawRestClient api = cluster.api();
                Daemon worker;
                try (TakenPolls taken = new TakenPolls(stack)) {
                    taken.awaitLimit();
                    worker = cluster.startWorker(List.of(disk));
                    cluster.startNode("n1", List.of(disk));

                    RawResponse refused = api.await(
                            "/nodes/n1",
                            "the limit",
                            node -> node.text("reason").contains("frontend.namespaceCount"));
                    assertThat(refused.text("state")).isEqualTo("unreachable");
                    assertThat(doctor(stack, 1)).contains("FAIL  Long polls", "frontend.namespaceCount");
                }

                cluster.awaitReady();
                Await.that("room for a poll").until(() -> doctor(stack, 0).contains("Temporal has room for another"));
                TestVolume db = new TestVolume(api.retrying(), disk, "db").register();

                worker.kill();
                Await.that("the true cause")
                        .untilAsserted(() -> assertThat(api.put(db.route("app"), "{'node':'n1'}")
                                        .expect(503)
                                        .text("detail"))
                                .contains("No cluster worker runs in cluster full"));
            });
        }
    }

    private static String doctor(Stack stack, int exitCode) {
        Daemon doctor = stack.start("doctor", List.of("doctor", "--temporal=" + stack.temporalAddress()));
        assertThat(doctor.awaitExit(Await.LIMIT)).as(doctor::output).isEqualTo(exitCode);
        return doctor.output();
    }
}
