package berth.api.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import berth.api.mapping.BodyParser;
import berth.model.id.VolumeId;
import berth.model.rest.cluster.OwnerBody;
import berth.model.rest.volume.VolumeBody;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.model.text.Sizes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class InputPropertiesTest {
    private static final byte[] FULL_BODY = """
            {"plugin": "p", "externalId": "v", "context": {"a": "b"}, "mountFlags": ["ro", "pass=x"],
             "capabilities": [{"accessMode": "single-node-writer", "accessType": "block"}],
             "capacity": {"min": 1024, "max": "1GiB"}, "source": {"volume": "db"},
             "topology": {"required": [{"zone": "a"}]}, "secrets": {"k": "\\u00e9"}}""".getBytes(UTF_8);

    @Property(seed = "1", tries = 3000)
    void aDamagedBodyIsReadOrRefused(@ForAll("damagedBodies") byte[] body) {
        assertReadOrRefused(() -> BodyParser.volume(BodyBinder.bind(body, VolumeBody.class)));
    }

    @Property(seed = "2")
    void anyBytesAreRefused(@ForAll byte[] body) {
        assertThat(catchThrowable(() -> BodyParser.volume(BodyBinder.bind(body, VolumeBody.class))))
                .isInstanceOf(InvalidInputException.class);
    }

    @Property(seed = "3")
    void aNameThatIsAcceptedIsOneStepDownAPath(
            @ForAll @Chars({'a', '0', '.', '/', '\\', '[', '-', ' ', '\0', '\n'}) @StringLength(max = 4) String text) {
        Path folder = Path.of("/data");
        assertReadOrRefused(() -> {
            Path path = folder.resolve(new VolumeId(text).toString());
            assertThat(path.normalize()).hasParentRaw(folder).hasFileName(text);
        });
    }

    @Property(seed = "4")
    void aQuantityIsRefusedOrNotNegative(@ForAll("quantities") String text) {
        assertReadOrRefused(() -> assertThat(Sizes.parse(text, "min")).isNotNegative());
        assertReadOrRefused(
                () -> assertThat(Durations.parse(text, "wait")).isBetween(Duration.ZERO, Duration.ofDays(3650)));
    }

    @Property(seed = "5")
    void whatIsAnsweredReadsBackTheSame(@ForAll @LongRange(max = 315_360_000_000L) long number) {
        byte[] owner = AnswerMapper.write(Map.of("lease", Durations.format(Duration.ofMillis(number))));
        assertThat(BodyParser.leaseOf(BodyBinder.bind(owner, OwnerBody.class))).hasMillis(number);

        long bytes = Long.MAX_VALUE - number;
        byte[] volume = AnswerMapper.write(Map.of("plugin", "p", "capacity", Map.of("min", bytes)));
        assertThat(BodyBinder.bind(volume, VolumeBody.class).capacity().min()).isEqualTo(bytes);
    }

    @Provide
    Arbitrary<byte[]> damagedBodies() {
        Arbitrary<Byte> damage = Arbitraries.oneOf(
                Arbitraries.bytes(), Arbitraries.of("{}[]\",:0e-\\n".split("")).map(c -> (byte) c.charAt(0)));
        return Arbitraries.maps(Arbitraries.integers().between(0, FULL_BODY.length - 1), damage)
                .ofMaxSize(3)
                .map(changes -> {
                    byte[] body = FULL_BODY.clone();
                    changes.forEach((at, value) -> body[at] = value);
                    return body;
                });
    }

    @Provide
    Arbitrary<String> quantities() {
        Arbitrary<String> number =
                Arbitraries.strings().withChars("0123456789999.-").ofMaxLength(22);
        Arbitrary<String> unit = Arbitraries.of(List.of("", "ms", "s", "h", "d", "B", "Ki", "EB", "EiB", " GiB", "e3"));
        return Combinators.combine(number, unit).as(String::concat);
    }

    private static void assertReadOrRefused(ThrowingCallable reading) {
        Throwable thrown = catchThrowable(reading);
        if (thrown != null) {
            assertThat(thrown)
                    .isInstanceOf(InvalidInputException.class)
                    .message()
                    .hasSizeLessThan(500)
                    .hasLineCount(1);
        }
    }
}
