package berth.client.plugin.install.systemd;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.client.command.CommandFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A program of the host that has run to its end, with no shell in between. */
public record HostCommand(List<String> words, int exit, String output) {
    public static HostCommand run(List<String> words) {
        try {
            Process process =
                    new ProcessBuilder(words).redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new HostCommand(words, process.onExit().join().exitValue(), output.strip());
        } catch (IOException e) {
            throw CommandFailure.cannot("run " + words.get(0), e);
        }
    }

    /** Looks for a program as a shell does: on the PATH, unless its name has a slash. */
    public static Optional<Path> find(String program) {
        Stream<Path> candidates = program.contains("/")
                ? Stream.of(Path.of(program))
                : Stream.of(Objects.requireNonNullElse(System.getenv("PATH"), "")
                                .split(":"))
                        .map(folder -> Path.of(folder, program));
        return candidates
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .map(file -> file.toAbsolutePath().normalize())
                .findFirst();
    }

    /** The output of a run that must have succeeded. */
    public String succeeded() {
        if (exit != 0) {
            throw new CommandFailure("`" + String.join(" ", words) + "` failed: " + output);
        }
        return output;
    }
}
