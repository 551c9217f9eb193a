package berth.client.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class RunCommandTest {
    @Test
    void volumesAreTakenInOneOrderWhateverTheOrderGiven() {
        assertThat(VolumeArgument.parseAll(List.of("logs:RO", "db", "cache:rw")))
                .containsExactly(
                        new VolumeArgument("cache", false),
                        new VolumeArgument("db", false),
                        new VolumeArgument("logs", true));
    }

    @Test
    void aVariableIsOneThatAShellCanRead() {
        assertThat(new VolumeArgument("my-db.v2[0]", false).variable()).isEqualTo("BERTH_VOLUME_MY_DB_V2_0_");
    }

    @ParameterizedTest
    @CsvSource({"db:/data,ID or ID:ro", "db db:ro,twice", "a-b a.b,BERTH_VOLUME_A_B", "../x,not a valid name"})
    void aBadVolumeIsExplained(String words, String explanation) {
        assertThatThrownBy(() -> VolumeArgument.parseAll(List.of(words.split(" "))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(explanation);
    }

    @ParameterizedTest
    @CsvSource({"-v db -- ls --node x -- -v", "-v db ls --node x -- -v"})
    void theCommandKeepsItsOwnOptions(String line) {
        List<String> command = new CommandLine(new RunCommand())
                .parseArgs(line.split(" "))
                .matchedPositional(0)
                .getValue();

        assertThat(command).containsExactly("ls", "--node", "x", "--", "-v");
    }

    @ParameterizedTest
    @CsvSource({"no-such-program,127", "/etc/passwd,126", "'',127"})
    void aCommandThatCannotRunHasAShellsExitCode(String program, int code) {
        assertThatThrownBy(() -> ProgramLauncher.requireRunnable(program))
                .isInstanceOfSatisfying(
                        RunFailure.class, e -> assertThat(e.exitCode()).isEqualTo(code));
    }

    @Test
    void theManualNamesEachFlag() throws IOException {
        String manual = Files.readString(Path.of("../docs/run.md"));

        assertThat(new CommandLine(new RunCommand()).getCommandSpec().options())
                .filteredOn(flag -> !flag.usageHelp())
                .allSatisfy(flag -> assertThat(manual).contains("`" + flag.longestName()));
    }

    @ParameterizedTest
    @CsvSource({"STOP,5s,Give one of TERM", "TERM,2h,at most 1h", "TERM,soon,--stop-timeout"})
    void aBadWayToStopIsExplained(String signal, String timeout, String explanation) {
        assertThatThrownBy(() -> StopPolicy.parse(signal, timeout))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(explanation);
    }
}
