package berth.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.problem.Refusal;
import berth.model.secret.Sealed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretKeysTest {
    @TempDir
    Path folder;

    @Test
    void aSecretIsSealedDifferentlyEachTimeAndOpensAgain() throws IOException {
        SecretKeys keys = keys(SecretKeys.newKey());
        Sealed one = keys.seal("pässword");
        assertThat(one).isNotEqualTo(keys.seal("pässword"));
        assertThat(keys.open(one)).isEqualTo("pässword");
    }

    @Test
    void whatTheFirstFormatSealedStillOpens() throws IOException {
        assertThat(keys("AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=")
                        .open(new Sealed("v1:6c86c6aa:BwcHBwcHBwcHBwcHewvIOwp9vpqjgcKS/COdJlCeODjXBWSLbA==")))
                .isEqualTo("tangerine");
    }

    @Test
    void keysRotateWithoutARestart() throws IOException {
        String old = SecretKeys.newKey();
        String fresh = SecretKeys.newKey();
        SecretKeys keys = keys(old);
        Sealed before = keys.seal("s");
        keys("\uFEFF" + fresh + " \r\n\r\n" + old);
        Sealed after = keys.reseal(before);
        keys(fresh);
        assertThat(keys.open(after)).isEqualTo("s");
        assertThat(keys.reseal(after)).isEqualTo(after);
        assertThatThrownBy(() -> keys.open(before)).isInstanceOf(Refusal.class).hasMessageContaining("same key file");
    }

    @Test
    void aChangedByteIsNoticed() throws IOException {
        SecretKeys keys = keys(SecretKeys.newKey());
        String text = keys.seal("a secret").text();
        String changed = text.substring(0, 30) + (text.charAt(30) == 'A' ? 'B' : 'A') + text.substring(31);
        assertThatThrownBy(() -> keys.open(new Sealed(changed))).hasMessageContaining("damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "not base64!", "c2hvcnQ="})
    void aFileWithNoKeyIsRefusedWithoutEchoingIt(String content) {
        assertThatThrownBy(() -> keys(content))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("berth secrets keygen")
                .hasMessageNotContaining("c2hvcnQ");
    }

    @Test
    void withNoKeyNothingIsSealed() {
        assertThatThrownBy(() -> SecretKeys.none().seal("s")).hasMessageContaining("--secret-key-file");
    }

    private SecretKeys keys(String content) throws IOException {
        return SecretKeys.load(Files.writeString(folder.resolve("key"), content + "\n"));
    }
}
