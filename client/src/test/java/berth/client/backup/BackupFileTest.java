package berth.client.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.client.command.CommandFailure;
import berth.client.rest.RawJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupFileTest {
    private static final List<RawJson> RECORDS = List.of(
            new RawJson("{\"kind\":\"volume\",\"name\":\"a\"}"), new RawJson("{\"kind\":\"volume\",\"name\":\"b\"}"));

    @TempDir
    Path folder;

    private Path file;
    private String text;

    @BeforeEach
    void write() throws IOException {
        file = folder.resolve("backup");
        BackupFile.write(file, "prod", RECORDS::forEach);
        text = Files.readString(file);
    }

    @Test
    void aCopyAsEditorsSaveItReadsLikeTheOriginal() throws IOException {
        for (String copy :
                List.of(text, "\uFEFF" + text, text.replace("\n", "\r\n"), text.strip(), text.replace("\n", " \n\n"))) {
            assertThat(read(copy)).isEqualTo(RECORDS);
        }
    }

    @Test
    void aFileThatIsCutAnywhereOrChangedIsRefused() {
        Stream<String> cut = IntStream.range(0, text.strip().length()).mapToObj(length -> text.substring(0, length));
        Stream<String> changed = Stream.of(
                text.replace("\"b\"", "\"c\""),
                text.replace("prod", "test"),
                text + text,
                text.replace(RECORDS.get(0).text(), ""));

        Stream.concat(cut, changed)
                .forEach(copy -> assertThatThrownBy(() -> read(copy)).as(copy).isInstanceOf(CommandFailure.class));
    }

    @Test
    void aNewerVersionAndALineWithoutEndAreRefusedByName() {
        assertThatThrownBy(() -> read(text.replace("\"version\":1", "\"version\":2")))
                .hasMessageContaining("version 2");
        assertThatThrownBy(() -> BackupFile.read(Path.of("/dev/zero"), record -> {}))
                .hasMessageContaining("over 1 MiB");
    }

    @Test
    void aBackupThatFailsLeavesTheLastOneAndNothingElse() throws IOException {
        assertThatThrownBy(() -> BackupFile.write(file, "prod", out -> {
                    out.accept(RECORDS.get(0));
                    throw new CommandFailure("The API went away.");
                }))
                .hasMessage("The API went away.");

        assertThat(file).hasContent(text);
        assertThat(folder.toFile().list()).containsExactly("backup");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    private List<RawJson> read(String content) throws IOException {
        List<RawJson> records = new ArrayList<>();
        BackupFile.read(Files.writeString(folder.resolve("copy"), content), records::add);
        return records;
    }
}
