package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.stack.Answer;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Rest;

/** Drains and fences machines, and gives them back, while everything else goes on around it. */
final class Operator {
    private final Rest api;
    private final StrictDriver driver;
    private final Tally tally;

    Operator(Rest api, StrictDriver driver, Tally tally) {
        this.api = api;
        this.driver = driver;
        this.tally = tally;
    }

    void drain(Victim victim) {
        String route = "/nodes/" + victim.name() + "/drain?wait=5s";
        finish("PUT", route);
        finish("DELETE", route);
        tally.count(Group.OTHER_DISRUPTIONS, "drain");
    }

    /** The worker dies and the mounts stay, so that there is a debt to pay afterwards. */
    void fence(Victim victim) {
        String route = "/nodes/" + victim.name() + "/fence?wait=5s";
        victim.machine().worker().kill();
        driver.backstage().fenced(victim.name(), true);
        finish("PUT", route);
        victim.machine().worker().start();
        finish("DELETE", route);
        driver.backstage().fenced(victim.name(), false);
        tally.count(Group.OTHER_DISRUPTIONS, "fence");
    }

    void audit() {
        Answer answer = api.insisting().post("/gc").expect(200, 202);
        if (answer.status() == 200) {
            tally.count(Group.OTHER_DISRUPTIONS, "audit");
        }
    }

    private void finish(String method, String route) {
        Patience.await(method + " " + route + " to finish")
                .atMost(ChaosRun.STUCK_AFTER)
                .until(
                        () -> api.insisting().send(method, route, "").expect(200, 202),
                        answer -> answer.status() == 200);
    }
}
