package berth.api.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private final Turns turns = new Turns(1, 2);

    @Test
    void workflowsGoInOrderAndEachTakesItsOtherUpdatesAlong() {
        List<Turns.Turn> line =
                Stream.of("a", "b", "c", "b", "b", "a").map(turns::join).toList();
        assertThat(come(line)).isEqualTo("x....x");
        line.get(0).close();
        assertThat(come(line)).isEqualTo("x....x");
        line.get(5).close();
        assertThat(come(line)).isEqualTo("xx.x.x");
        line.get(1).close();
        assertThat(come(line)).isEqualTo("xx.xxx");
        line.get(3).close();
        line.get(4).close();
        assertThat(come(line)).isEqualTo("xxxxxx");
    }

    @Test
    void oneThatGivesUpNeitherTakesNorFreesAPlace() {
        List<Turns.Turn> line = Stream.of("a", "b", "c").map(turns::join).toList();
        line.get(1).close();
        assertThat(come(line)).isEqualTo("x..");
        line.get(0).close();
        assertThat(come(line)).isEqualTo("x.x");
    }

    private static String come(List<Turns.Turn> line) {
        return line.stream()
                .map(turn -> turn.comesWithin(Duration.ZERO) ? "x" : ".")
                .collect(Collectors.joining());
    }
}
