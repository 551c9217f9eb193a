package berth.localcsi.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Runs the system's tools. None has a time limit, since killing a mount or a resize can do damage. */
public final class SystemTools {
    private static final int MAX_MESSAGE_CHARS = 1000;

    private SystemTools() {}

    public record Result(int exitCode, String output) {
        public boolean ok() {
            return exitCode == 0;
        }

        public String oneLine() {
            String line = output.replaceAll("\\s+", " ");
            return line.substring(0, Math.min(line.length(), MAX_MESSAGE_CHARS));
        }
    }

    /** Returns what the tool printed, and throws unless it succeeded. */
    public static String run(String tool, Object... arguments) throws IOException {
        Result result = attempt(tool, arguments);
        if (!result.ok()) {
            throw new IOException(tool + " exited with " + result.exitCode() + ": " + result.oneLine());
        }
        return result.output();
    }

    public static Result attempt(String tool, Object... arguments) throws IOException {
        return finish(start(tool, arguments));
    }

    public static Process start(String tool, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(locate(tool).toString());
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("LC_ALL", "C");
        return builder.start();
    }

    /** Closes the process's input and waits for its end. */
    public static Result finish(Process process) throws IOException {
        process.getOutputStream().close();
        try (InputStream output = process.getInputStream()) {
            String text = new String(output.readAllBytes(), UTF_8).strip();
            return new Result(process.waitFor(), text);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted while waiting for process " + process.pid(), e);
        }
    }

    public static Path locate(String tool) throws IOException {
        return find(tool).orElseThrow(() -> new IOException(tool + " is not installed where the driver runs."));
    }

    /** A service's PATH often lacks the sbin folders. */
    public static Optional<Path> find(String tool) {
        String path = System.getenv().getOrDefault("PATH", "") + ":/usr/sbin:/sbin:/usr/bin:/bin";
        return Arrays.stream(path.split(":", -1))
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> Path.of(folder, tool))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
