package berth.model.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamePatternTest {
    @Test
    void fillsInEveryPlaceholder() {
        assertThat(new NamePattern("{cluster}-{id}.{uuid}").nameOf(new ClusterId("prod"), new VolumeId("db"), "u1"))
                .isEqualTo("prod-db.u1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "pvc", "{cluster}", "pvc-{name}", "a/{id}", "{id} "})
    void refusesWhatIsNoPatternOrNamesAllVolumesAlike(String text) {
        assertThatThrownBy(() -> new NamePattern(text)).hasMessageContaining("volumeName");
    }

    @Test
    void refusesANamePastTheLimitOfCsi() {
        assertThatThrownBy(() ->
                        new NamePattern("pvc-{id}").nameOf(new ClusterId("prod"), new VolumeId("v".repeat(128)), "u1"))
                .hasMessageContaining("over 128");
    }
}
