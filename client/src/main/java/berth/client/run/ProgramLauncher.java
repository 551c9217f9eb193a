package berth.client.run;

import static berth.model.text.InvalidInputException.quote;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds programs, and builds the command line that starts the user's. */
final class ProgramLauncher {
    static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;
    private static final char UNDECODABLE = (char) 0xFFFD;

    private ProgramLauncher() {}

    static Optional<Path> find(String program) {
        return candidates(program).filter(ProgramLauncher::canRun).findFirst();
    }

    /** Fails with a shell's exit codes, and before any volume is waited for. */
    static void requireRunnable(String program) {
        if (isMangled(program) || find(program).isPresent()) {
            return;
        }
        throw !program.isEmpty() && candidates(program).anyMatch(Files::exists)
                ? new RunFailure("Cannot run " + quote(program) + ": it is not executable.", NOT_EXECUTABLE)
                : new RunFailure("Cannot run " + quote(program) + ": command not found.", NOT_FOUND);
    }

    /** {@code command} must be the last words of this process's own command line. */
    static List<String> launchLine(List<String> command) {
        List<String> line = new ArrayList<>();
        // Kills the command even if the watchdog dies with this process. BusyBox's setpriv lacks the option.
        List<String> dieWithParent = List.of("setpriv", "--pdeathsig", "KILL", "--");
        // A child of JDK 17 starts with SIGQUIT blocked.
        List<String> unblockQuit = List.of("env", "--default-signal=QUIT");
        if (works(dieWithParent)) {
            line.addAll(works(unblockQuit) ? unblockQuit : List.of());
            line.addAll(dieWithParent);
        }
        line.addAll(command.stream().anyMatch(ProgramLauncher::isMangled) ? byteForByte(command) : command);
        return line;
    }

    static boolean succeeds(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return process.onExit().join().exitValue() == 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean works(List<String> wrapper) {
        return succeeds(Stream.concat(wrapper.stream(), Stream.of("true")).toList());
    }

    /** In the C locale, as under cron, the JVM turns each byte outside ASCII into a question mark. */
    private static boolean isMangled(String word) {
        return word.indexOf(UNDECODABLE) >= 0
                || !Charset.defaultCharset().newEncoder().canEncode(word);
    }

    /** Has a shell rebuild the words from the kernel's copy of them, spelled in octal. */
    private static List<String> byteForByte(List<String> command) {
        List<String> own =
                List.of(ProcessTree.procFile(ProcessHandle.current(), "cmdline").split("\0", -1));
        if (own.size() <= command.size()) {
            throw new RunFailure("The command has characters that this locale cannot pass on. Set LC_ALL=C.UTF-8.");
        }
        // The dot keeps a final newline, which $(...) would drop.
        String script = "for w do w=$(printf '%b.' \"$w\"); set -- \"$@\" \"${w%.}\"; shift; done; exec \"$@\"";
        List<String> line = new ArrayList<>(List.of("/bin/sh", "-c", script, "berth"));
        for (String word : own.subList(own.size() - 1 - command.size(), own.size() - 1)) {
            line.add(word.chars()
                    .mapToObj(c -> c > '~' || c == '\\' ? "\\0" + Integer.toOctalString(c) : Character.toString(c))
                    .collect(Collectors.joining()));
        }
        return line;
    }

    private static Stream<Path> candidates(String program) {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "/bin:/usr/bin");
        return program.contains("/")
                ? Stream.of(Path.of(program))
                : Stream.of(path.split(":", -1))
                        .filter(folder -> !isMangled(folder))
                        .map(folder -> Path.of(folder, program));
    }

    private static boolean canRun(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }
}
