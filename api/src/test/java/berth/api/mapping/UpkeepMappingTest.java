package berth.api.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.api.json.BodyBinder;
import berth.model.rest.volume.AutoGrowJson;
import berth.model.rest.volume.ScheduleBody;
import berth.model.spec.AutoGrow;
import berth.model.spec.ScheduleSpec;
import berth.model.text.InvalidInputException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UpkeepMappingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
   'every': '4s', 'keep': 1                              | every
   'every': '1h'                                         | keep
   'every': '1h', 'cron': '0 * * * *', 'keep': 1         | exactly one
   'every': '1h', 'timeZone': 'UTC', 'keep': 1           | timeZone is for cron
   'cron': '* * * * * *', 'keep': 1                      | five fields
   'cron': '@every 1s', 'keep': 1                        | five fields
   'cron': '0 0 1 * mon', 'keep': 1                      | two schedules
   'cron': '@daily', 'timeZone': 'Mars/Base', 'keep': 1  | timeZone
   """)
    void aBadScheduleNamesItsField(String members, String named) {
        assertThatThrownBy(() -> schedule(members))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(named);
    }

    @Test
    void spacingAndLetterCaseDoNotMatter() {
        assertThat(schedule("'cron': ' 30  2 * * MON ', 'timeZone': 'europe/berlin', 'keep': 1"))
                .isEqualTo(schedule("'cron': '30 2 * * mon', 'timeZone': 'Europe/Berlin', 'keep': 1"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'max': '1TiB'}",
                "{'whenUsed': '90 %', 'by': '1.5GiB', 'max': 5}",
                "{'by': '1234567891', 'max': '1T'}"
            })
    void aPolicyOfGrowthCanBeSentBackAsItIsAnswered(String json) {
        AutoGrow policy = UpkeepMapping.autoGrow(bind(json, AutoGrowJson.class));

        assertThat(UpkeepMapping.autoGrow(UpkeepMapping.autoGrow(policy))).isEqualTo(policy);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'by': '25%'}",
                "{'whenUsed': '100%', 'max': 1}",
                "{'whenUsed': '80', 'max': 1}",
                "{'by': '25', 'max': 1}",
                "{'max': 'much'}"
            })
    void aBadPolicyIsRefused(String json) {
        assertThatThrownBy(() -> UpkeepMapping.autoGrow(bind(json, AutoGrowJson.class)))
                .isInstanceOf(InvalidInputException.class);
    }

    private static ScheduleSpec schedule(String members) {
        return UpkeepMapping.schedule(bind("{'selector': {'tier': 'db'}, " + members + "}", ScheduleBody.class));
    }

    private static <T> T bind(String json, Class<T> type) {
        return BodyBinder.bind(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8), type);
    }
}
