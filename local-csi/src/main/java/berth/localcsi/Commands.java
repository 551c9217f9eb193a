package berth.localcsi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Runs the system's tools. None is given a time limit: a mount or a resize is worse killed than slow. */
final class Commands {
    private static final int MAX_MESSAGE_CHARS = 1000;

    private Commands() {}

    record Result(int exitCode, String output) {
        boolean ok() {
            return exitCode == 0;
        }

        String oneLine() {
            String line = output.replaceAll("\\s+", " ");
            return line.substring(0, Math.min(line.length(), MAX_MESSAGE_CHARS));
        }
    }

    /** Returns what the tool printed, and throws unless it succeeded. */
    static String run(String tool, Object... arguments) throws IOException {
        Result result = attempt(tool, arguments);
        if (!result.ok()) {
            throw new IOException(tool + " exited with " + result.exitCode() + ": " + result.oneLine());
        }
        return result.output();
    }

    static Result attempt(String tool, Object... arguments) throws IOException {
        return finish(start(tool, arguments));
    }

    static Process start(String tool, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(locate(tool).toString());
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("LC_ALL", "C");
        return builder.start();
    }

    /** Closes the process's input and waits for its end. */
    static Result finish(Process process) throws IOException {
        process.getOutputStream().close();
        try (InputStream output = process.getInputStream()) {
            String text = new String(output.readAllBytes(), UTF_8).strip();
            return new Result(process.waitFor(), text);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted while waiting for process " + process.pid(), e);
        }
    }

    static Path locate(String tool) throws IOException {
        return find(tool).orElseThrow(() -> new IOException(tool + " is not installed where the driver runs."));
    }

    /** A service's PATH often lacks the sbin folders. */
    static Optional<Path> find(String tool) {
        String path = System.getenv().getOrDefault("PATH", "") + ":/usr/sbin:/sbin:/usr/bin:/bin";
        return Arrays.stream(path.split(":", -1))
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> Path.of(folder, tool))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
