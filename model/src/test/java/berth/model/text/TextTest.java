package berth.model.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({
        "1048576,1048576",
        "10GiB,10737418240",
        "10Gi,10737418240",
        "100MB,100000000",
        "' 1.5 tb ',1500000000000",
        "1k,1000",
        "0.1KiB,103",
        "7EiB,8070450532247928832"
    })
    void sizesReadAsPeopleWriteThem(String text, long bytes) {
        assertThat(Sizes.parse(text, "size")).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"0,0B", "1023,1023B", "1024,1KiB", "1536,1.5KiB", "1073741823,1GiB", "9223372036854775807,8EiB"})
    void sizesAreShownInTheLargestUnitThatFits(long bytes, String text) {
        assertThat(Sizes.format(bytes)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lots", "-1", "8EiB", "1e3", "1,5GB", "10 G B", "99999999999999999999"})
    void otherSizesAreRefusedByFieldName(String text) {
        assertThatThrownBy(() -> Sizes.parse(text, "capacity.min"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("capacity.min");
    }

    @ParameterizedTest
    @CsvSource({"500ms,500", "30s,30000", "5m,300000", "1h30m,5400000", "' 1.5 S',1500", "0,0", "7d,604800000"})
    void durationsReadAsPeopleWriteThem(String text, long millis) {
        assertThat(Durations.parse(text, "wait").toMillis()).isEqualTo(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "30", "-1s", "1s later", "4000d"})
    void otherDurationsAreRefusedByFieldName(String text) {
        assertThatThrownBy(() -> Durations.parse(text, "wait"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("wait");
    }

    @Property(seed = "1")
    void aFormattedDurationReadsBack(@ForAll @LongRange(max = 300_000_000_000L) long millis) {
        assertThat(Durations.parse(Durations.format(Duration.ofMillis(millis)), "wait"))
                .hasMillis(millis);
    }

    @Property(seed = "2")
    void aValidNameIsOneStepDownInAPath(
            @ForAll
                    @Chars({'.', '/', '\\', '[', '-', '\0', '\n', '~'})
                    @CharRange(from = 'a', to = 'c')
                    @StringLength(max = 6)
                    String name) {
        if (Names.isValid(name)) {
            assertThat(Path.of("/data").resolve(name).normalize().getParent()).isEqualTo(Path.of("/data"));
        } else {
            assertThatThrownBy(() -> Names.require(name, "node"))
                    .hasMessageStartingWith("node ")
                    .hasMessageNotContaining("\n");
        }
    }

    @Test
    void longNamesThatDifferOnlyAtTheEndStayApart() {
        String stem = "v".repeat(127);
        assertThat(Names.shorten(stem + "1", 44))
                .hasSize(44)
                .isNotEqualTo(Names.shorten(stem + "2", 44))
                .matches(shortened -> !Names.isValid(shortened));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "noatime|noatime",
                "password=hunter2|password=***",
                "user=me,Pass=a,b|user=me,Pass=***",
                "secretfile=/x|secretfile=***",
                "authkey=k|authkey=***",
                "keyfile=/x|keyfile=/x"
            })
    void credentialsInMountFlagsAreMasked(String flag, String shown) {
        assertThat(MountFlags.mask(flag)).isEqualTo(shown);
        assertThat(MountFlags.carriesCredential(flag)).isEqualTo(!flag.equals(shown));
    }
}
