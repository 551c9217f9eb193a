package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;

/** Drains and fences machines, and gives them back, while everything else goes on around it. */
final class Operator {
    private final RawRestClient api;
    private final StrictDriver driver;
    private final Tally tally;

    Operator(RawRestClient api, StrictDriver driver, Tally tally) {
        this.api = api;
        this.driver = driver;
        this.tally = tally;
    }

    void drain(ChaosNode node) {
        String route = "/nodes/" + node.name() + "/drain?wait=5s";
        finish("PUT", route);
        finish("DELETE", route);
        tally.count(Group.OTHER_DISRUPTIONS, "drain");
    }

    /** Kills the worker and leaves its mounts, so that it has to remove them when it returns. */
    void fence(ChaosNode node) {
        String route = "/nodes/" + node.name() + "/fence?wait=5s";
        node.machine().worker().kill();
        driver.admin().fenced(node.name(), true);
        finish("PUT", route);
        node.machine().worker().start();
        finish("DELETE", route);
        driver.admin().fenced(node.name(), false);
        tally.count(Group.OTHER_DISRUPTIONS, "fence");
    }

    void audit() {
        RawResponse answer = api.retrying().post("/gc").expect(200, 202);
        if (answer.status() == 200) {
            tally.count(Group.OTHER_DISRUPTIONS, "audit");
        }
    }

    private void finish(String method, String route) {
        Await.that(method + " " + route + " to finish")
                .atMost(ChaosRun.STUCK_AFTER)
                .until(() -> api.retrying().send(method, route, "").expect(200, 202), answer -> answer.status() == 200);
    }
}
