package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestVolume;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

/** Workflows that this version cannot run say so. */
abstract class VersionScenarios extends Scenarios {
    @Test
    void aVolumeThatANewerBerthHasRunSaysWhyNothingHappens() {
        TestVolume db = created();
        ObjectNode state = stop(db);

        start(db, state.deepCopy().put("rules", 999));

        RawResponse stuck = api().await(db.route(), "waitingFor", "operator");
        assertThat(stuck.text("reason")).contains("cannot run this workflow", "revision 999");
        api().await(
                        "/volumes",
                        "the reason in the list",
                        list -> list.each("reason").stream().anyMatch(reason -> reason.contains("revision 999")));
        stop(db);
        start(db, state);
    }

    @Test
    void aStateOfANewerSchemaIsRefusedByName() {
        TestCluster own = stack().cluster(unique("schema"));
        String id = "volume/" + own.name() + "/db";
        stack().temporal()
                .cli(
                        "workflow",
                        "start",
                        "--type=Volume",
                        "--task-queue=nobody",
                        "--workflow-id=" + id,
                        "--memo=state={\"schema\":2}");

        assertThat(own.api().get("/volumes/db").expect(503).text("detail")).contains(id, "schema 2");
    }

    /** Terminates the volume's workflow, and returns its memo. */
    private ObjectNode stop(TestVolume volume) {
        String id = "--workflow-id=volume/main/" + volume.id();
        stack().temporal().cli("workflow", "terminate", id);
        return (ObjectNode)
                stack().temporal().json("workflow", "describe", id).at("/workflowExecutionInfo/memo/fields/state");
    }

    private void start(TestVolume volume, JsonNode state) {
        stack().temporal()
                .cli(
                        "workflow",
                        "start",
                        "--type=Volume",
                        "--task-queue=berth/main",
                        "--workflow-id=volume/main/" + volume.id(),
                        "--search-attribute=BerthCluster=\"main\"",
                        "--memo=state=" + state,
                        "--input={\"state\":{\"state\":" + state + "}}");
    }
}
