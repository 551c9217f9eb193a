package berth.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextFilesTest {
    @TempDir
    Path folder;

    @Test
    void aByteOrderMarkIsNoPartOfTheText() throws IOException {
        assertThat(TextFiles.read(file("\uFEFFcafé\n"), 6)).isEqualTo("café\n");
    }

    @Test
    void joinedFilesReadAsOneList() throws IOException {
        assertThat(TextFiles.lines(file("\uFEFF one \r\n\uFEFFtwo\r\n"), 100)).containsExactly("one", "two");
    }

    @Test
    void aFileOverTheLimitIsRefusedWithTheLimit() {
        assertThatIOException()
                .isThrownBy(() -> TextFiles.read(file("12345"), 4))
                .withMessage("it has more than 4 bytes");
    }

    @Test
    void anotherEncodingIsRefused() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin"), "café", StandardCharsets.ISO_8859_1);

        assertThatIOException().isThrownBy(() -> TextFiles.read(latin, 100));
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("file"), text);
    }
}
