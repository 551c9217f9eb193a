package berth.workflows.retry;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.csi.Code;
import berth.model.csi.CsiRpc;
import berth.model.text.Kebab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The table in the docs is the expectation, so neither can change without the other. */
class RetryTableTest {
    private static final List<List<String>> ROWS = rows();

    @ParameterizedTest
    @EnumSource
    void everyCodeOfEveryCallLeadsWhereTheDocsSay(CsiRpc rpc) {
        boolean undoes = rpc.wireName().matches(".*(Unpublish|Unstage|Delete).*");
        for (Code code : Code.values()) {
            RetryTable.Rule expected = ROWS.stream()
                    .filter(row ->
                            row.get(0).equals(rpc.wireName()) && row.get(1).equals(code.name()))
                    .findFirst()
                    .map(row -> rule(row.get(2), row.get(3)))
                    .or(() -> ROWS.stream()
                            .filter(row -> row.get(0).equals(code.name()))
                            .findFirst()
                            .map(row -> rule(row.get(undoes ? 2 : 1), row.get(3))))
                    .orElseThrow();
            assertThat(RetryTable.rule(rpc, code)).as("%s, %s", rpc, code).isEqualTo(expected);
        }
    }

    @Test
    void theBackoffDoublesFromOneSecondToFiveMinutes() {
        assertThat(IntStream.of(1, 2, 3, 9, 10, 100_000)
                        .mapToObj(round -> RetryTable.backoff(round).toSeconds()))
                .containsExactly(1L, 2L, 4L, 256L, 300L, 300L);
    }

    private static RetryTable.Rule rule(String action, String acted) {
        return new RetryTable.Rule(Kebab.parse(RetryTable.Action.class, action, "action"), acted.equals("yes"));
    }

    private static List<List<String>> rows() {
        try {
            return Files.readAllLines(Path.of("../docs/retries.md")).stream()
                    .filter(line -> line.startsWith("| "))
                    .map(line -> Arrays.stream(
                                    line.substring(1).replace("`", "").split("\\|"))
                            .map(String::strip)
                            .toList())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
