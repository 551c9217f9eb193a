package berth.testkit.chaos;

import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Takes one volume through a schedule and a revert. The run's last check finds any disk or snapshot that is left. */
final class Upkeeper {
    private final ChaosCluster chaos;
    private final RawRestClient api;
    private final TenantRequests requests;
    private final String id;

    Upkeeper(ChaosCluster chaos, String id, Random random) {
        this.chaos = chaos;
        this.api = chaos.api();
        this.requests = new TenantRequests(random, chaos.tally());
        this.id = id;
    }

    void run() {
        String volume = "/volumes/" + id;
        String schedule = "/schedules/" + id;
        String labels = "{'upkeep':'" + id + "'}";
        requests.finish(
                "create",
                () -> api.put(
                        volume + requests.anyWait(),
                        "{'plugin':'" + chaos.driver().name() + "','labels':" + labels + "}"));
        String disk = read(volume).text("externalId");

        requests.finish(
                "define a schedule",
                () -> api.put(schedule + requests.anyWait(), "{'selector':" + labels + ",'every':'5s','keep':3}"));
        Await.that("a scheduled snapshot of " + id)
                .atMost(ChaosRun.STUCK_AFTER)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> snapshots().each("state").contains("ready"));
        requests.finish("delete a schedule", () -> api.delete(schedule + requests.anyWait()));
        String snapshot =
                snapshots().each("name").stream().max(Comparator.naturalOrder()).orElseThrow();
        requests.finish(
                "snapshot", () -> api.put("/snapshots/" + snapshot + requests.anyWait(), "{'volume':'" + id + "'}"));

        requests.finish(
                "revert",
                () -> api.send("POST", volume + "/revert" + requests.anyWait(), "{'snapshot':'" + snapshot + "'}"));
        RawResponse reverted = read(volume);
        String replaced = "/volumes/" + reverted.text("replaced");
        if (reverted.text("externalId").equals(disk)
                || !read(replaced).text("externalId").equals(disk)) {
            throw new AssertionError(
                    "The revert did not exchange disk " + disk + ": " + reverted + " " + read(replaced));
        }

        for (String each : List.of(volume, replaced)) {
            requests.finish("destroy", () -> api.delete(each + requests.anyWait() + "&destroy=true"));
        }
        snapshots()
                .each("name")
                .forEach(name -> requests.finish(
                        "delete a snapshot", () -> api.delete("/snapshots/" + name + requests.anyWait())));
    }

    private RawResponse snapshots() {
        return read("/snapshots?schedule=" + id);
    }

    private RawResponse read(String route) {
        return api.retrying().get(route).expect(200);
    }
}
