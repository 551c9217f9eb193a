package berth.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.io.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BootIdTest {
    @TempDir
    Path folder;

    @Test
    void aChangeUnderARunningWorkerIsSeen() throws IOException {
        Path file = Files.writeString(folder.resolve("boot-id"), "boot-1\n");
        BootId bootId = new BootId(file);
        assertThat(bootId.get()).isEqualTo("boot-1");

        Files.writeString(file, "boot-2\n");
        assertThat(bootId.get()).isEqualTo("boot-2");
    }

    @Test
    void aFileThatIsBeingReplacedDoesNotLookLikeAReboot() throws IOException {
        Path file = Files.writeString(folder.resolve("boot-id"), "boot-1");
        BootId bootId = new BootId(file);

        Files.writeString(file, "");
        assertThat(bootId.get()).isEqualTo("boot-1");
        Files.delete(file);
        assertThat(bootId.get()).isEqualTo("boot-1");
    }

    @Test
    void aWorkerDoesNotStartWithoutABootId() throws IOException {
        for (Path file : List.of(folder.resolve("missing"), Files.writeString(folder.resolve("blank"), "\n"))) {
            assertThatThrownBy(() -> new BootId(file))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("--boot-id-file");
        }
    }
}
