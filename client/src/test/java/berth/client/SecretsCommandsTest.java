package berth.client;

import static berth.client.CannedApi.runAlone;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import berth.io.SecretKeys;
import berth.model.secret.Sealed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SecretsCommandsTest {
    @RegisterExtension
    final CannedApi api = new CannedApi();

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void nameTheFile() {
        file = folder.resolve("secret.key");
    }

    @Test
    void aNewKeyIsPrivateUnprintedAndNeverOverwritten() throws IOException {
        Outcome made = runAlone("secrets", "keygen", file.toString());
        String key = Files.readString(file);
        assertThat(made.exit()).isZero();
        assertThat(made.out() + made.err()).doesNotContain(key.strip());
        assertThat(mode()).isEqualTo("rw-------");

        Outcome again = runAlone("secrets", "keygen", file.toString());
        assertThat(again.exit()).isEqualTo(1);
        assertThat(again.err()).contains("--rotate");
        assertThat(Files.readString(file)).isEqualTo(key);
    }

    @Test
    void rotationPutsANewKeyFirstAndKeepsAllElse() throws IOException {
        runAlone("secrets", "keygen", file.toString());
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        String old = Files.readString(file).strip();
        Sealed sealed = SecretKeys.load(file).seal("hunter2");
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);

        assertThat(runAlone("secrets", "keygen", link.toString(), "--rotate").exit())
                .isZero();

        List<String> keys = Files.readAllLines(file);
        assertThat(keys).hasSize(2).doesNotHaveDuplicates().endsWith(old);
        assertThat(SecretKeys.load(file).open(sealed)).isEqualTo("hunter2");
        assertThat(mode()).isEqualTo("rw-r-----");
        assertThat(link).isSymbolicLink();
    }

    @Test
    void rotationLeavesAloneWhatIsNoKeyFile() throws IOException {
        assertThat(runAlone("secrets", "keygen", file.toString(), "--rotate").err())
                .contains("no such file");
        Files.writeString(file, "something else\n");
        assertThat(runAlone("secrets", "keygen", file.toString(), "--rotate").exit())
                .isEqualTo(1);
        assertThat(file).hasContent("something else");
        assertThat(folder).isDirectoryNotContaining("glob:**.new");
    }

    @Test
    void twoRotationsCannotOverlap() throws IOException {
        runAlone("secrets", "keygen", file.toString());
        Path other = Files.writeString(folder.resolve("secret.key.new"), "half");
        assertThat(runAlone("secrets", "keygen", file.toString(), "--rotate").err())
                .contains("another rotation");
        assertThat(other).hasContent("half");
    }

    @Test
    void resealSaysHowMany() {
        api.on("POST /secrets/reseal", 200, "{resealed: 3}");
        assertThat(api.run("secrets reseal")).isEqualTo(new Outcome(0, "Resealed: 3.\n", ""));
    }

    private String mode() throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
