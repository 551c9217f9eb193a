package berth.cli.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.install.ProgramResult;
import berth.testkit.stack.RawRestClient;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;

/** A finished {@code berth plugin test --json}. */
record PluginTestRun(ProgramResult process, JsonNode report) {
    static PluginTestRun of(String arguments) {
        return behind(List.of(), arguments);
    }

    static PluginTestRun behind(List<String> wrapper, String arguments) {
        ProgramResult process = ProgramResult.of(Map.of(), command(wrapper, "plugin test --json " + arguments));
        assertThat(process.out()).as(process.err()).isNotEmpty();
        return new PluginTestRun(process, RawRestClient.parse(process.out()));
    }

    static ProgramResult berth(String arguments) {
        return ProgramResult.of(Map.of(), command(List.of(), arguments));
    }

    static List<String> command(List<String> wrapper, String arguments) {
        List<String> command = new ArrayList<>(wrapper);
        command.add(DriversStack.get().stack.launcher().toString());
        command.addAll(List.of(arguments.split(" ")));
        if (!arguments.contains("--api")) {
            command.add("--api=" + DriversStack.get().stack.api().base());
        }
        return command;
    }

    /** Every check that is not named, as in {@code move skipped}, must have passed. */
    PluginTestRun expect(int exit, String... notPassed) {
        assertThat(checks().stream()
                        .map(check -> check.path("name").asText() + " "
                                + check.path("result").asText())
                        .filter(line -> !line.endsWith(" passed")))
                .as(process.out())
                .containsExactly(notPassed);
        return expectExit(exit);
    }

    PluginTestRun expectExit(int exit) {
        assertThat(process.exit()).as(process.out()).isEqualTo(exit);
        return this;
    }

    List<JsonNode> checks() {
        return StreamSupport.stream(report.path("checks").spliterator(), false).toList();
    }

    /** Empty if the check lacks the field. */
    String text(String check, String field) {
        return checks().stream()
                .filter(each -> each.path("name").asText().equals(check))
                .findFirst()
                .orElseThrow()
                .path(field)
                .asText();
    }

    /** Runs the command that the report gives for a setting. */
    void applySettingOf(String check) {
        berth("plugin settings " + report.path("plugin").asText() + " --set " + text(check, "setting"))
                .succeeded();
    }
}
