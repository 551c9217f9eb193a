package berth.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.stack.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What a program that ran to its end printed, on each stream. */
public record ProgramResult(int exit, String out, String err) {
    public static ProgramResult of(String... command) {
        return of(Map.of(), List.of(command));
    }

    public static ProgramResult of(Map<String, String> variables, List<String> command) {
        ProcessBuilder builder = Daemon.isolated(command);
        builder.environment().putAll(variables);
        try {
            Path out = Files.createTempFile("berth-", ".out");
            Path err = Files.createTempFile("berth-", ".err");
            Process process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                process.getOutputStream().close();
                process.onExit()
                        .completeOnTimeout(process, Await.LIMIT.toSeconds(), TimeUnit.SECONDS)
                        .join();
                assertThat(process.isAlive())
                        .withFailMessage(() -> command + " hangs:\n" + Folders.read(out) + Folders.read(err))
                        .isFalse();
                return new ProgramResult(process.exitValue(), Folders.read(out), Folders.read(err));
            } finally {
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Standard output, of a run that must have succeeded. */
    public String succeeded() {
        assertThat(exit).as("the exit code, after:%n%s%s", out, err).isZero();
        return out;
    }

    /** The one line of a run that must have failed with this code. */
    public String refused(int code) {
        assertThat(exit).as("the exit code, after:%n%s%s", out, err).isEqualTo(code);
        assertThat(err.lines()).singleElement().asString().startsWith("berth: ");
        return err.strip();
    }
}
