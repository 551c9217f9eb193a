package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A volume's history, across the runs that hold it. */
abstract class TimelineScenarios extends Scenarios {
    @Test
    void theTimelineReachesBackPastNewRunsAndADeletedVolume() {
        TestVolume db = created();
        db.destroy();
        api().delete(db.route()).expect(200);
        db.register();
        for (int i = 0; i < 25; i++) {
            db.attach("a" + i, "n1");
            db.detach("a" + i);
        }

        Await.that("the list of runs").untilAsserted(() -> {
            List<String> events = new ArrayList<>();
            String after = "";
            do {
                RawResponse page = api().get(db.route() + "/timeline?limit=90&after=" + after)
                        .expect(200);
                events.addAll(page.each("what"));
                after = page.text("next");
            } while (!after.isEmpty());
            assertThat(events)
                    .startsWith("Asked to create")
                    .contains("Destroyed")
                    .filteredOn(what -> what.startsWith("Asked to attach"))
                    .hasSize(25);
            assertThat(api().get(db.route() + "/timeline?last=1000").each("what"))
                    .isEqualTo(events);
        });
        api().delete(db.route() + "?destroy=true").expect(200);
    }
}
