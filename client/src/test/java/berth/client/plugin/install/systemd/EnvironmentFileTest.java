package berth.client.plugin.install.systemd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvironmentFileTest {
    @Test
    void valuesLoseOnePairOfQuotesAndNothingElse() {
        String text = "# Keys\r\n\r\nexport A = 'x y'\r\nB=\"it's\"\r\nC=a\\b$c#d=\r\nD=\"open\r\nE=\r\n";

        assertThat(EnvironmentFile.parse("env", text))
                .isEqualTo(Map.of("A", "x y", "B", "it's", "C", "a\\b$c#d=", "D", "\"open", "E", ""));
    }

    @Test
    void aBadLineIsNotQuoted() {
        assertThatThrownBy(() -> EnvironmentFile.parse("env", "A=1\nhunter2\n"))
                .hasMessageStartingWith("env:2:")
                .hasMessageNotContaining("hunter2");
    }
}
