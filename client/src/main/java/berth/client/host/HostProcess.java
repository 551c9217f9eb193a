package berth.client.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One process's folder in /proc. Its links are read and never followed, since a stat blocks on a hung mount. */
record HostProcess(String pid, Path folder) {
    private static final long EXITING = 0x4;
    private static final long KERNEL_THREAD = 0x00200000;

    /** Those that can hold a file: neither kernel threads nor zombies. */
    static List<HostProcess> all(Path proc) throws IOException {
        List<HostProcess> processes = new ArrayList<>();
        for (Path folder : list(proc, "[0-9]*")) {
            try {
                // The first thread can end before the others, and /proc then shows nothing under its number.
                List<Path> threads = isRunning(folder) ? List.of(folder) : list(folder.resolve("task"), "*");
                for (Path thread : threads) {
                    if (isRunning(thread)) {
                        processes.add(new HostProcess(String.valueOf(folder.getFileName()), thread));
                        break;
                    }
                }
            } catch (IOException e) {
                if (Files.exists(folder.resolve("stat"))) {
                    throw e;
                }
            }
        }
        return processes;
    }

    /** Whether it ended while it was being read, which explains any error. */
    boolean hasEnded() {
        try {
            return !isRunning(folder);
        } catch (IOException e) {
            return !(e instanceof AccessDeniedException);
        }
    }

    String describe() {
        try {
            return "Process " + pid + " (" + text(folder, "comm").strip() + ")";
        } catch (IOException e) {
            return "Process " + pid;
        }
    }

    /** The same for all processes whose mountinfo is the same. */
    String view() throws IOException {
        try {
            return Files.readSymbolicLink(folder.resolve("ns/mnt")) + " "
                    + Files.readSymbolicLink(folder.resolve("root"));
        } catch (AccessDeniedException e) {
            return pid;
        }
    }

    /** An open or mapped file, or a working or root folder, in one of {@code folders}. */
    Optional<String> fileIn(List<String> folders) throws IOException {
        List<Path> links = new ArrayList<>(List.of(folder.resolve("cwd"), folder.resolve("root")));
        links.addAll(list(folder.resolve("fd"), "*"));
        List<String> files = new ArrayList<>();
        for (Path link : links) {
            try {
                files.add(Files.readSymbolicLink(link).toString());
            } catch (NoSuchFileException e) {
                // It was closed meanwhile.
            }
        }
        text(folder, "maps")
                .lines()
                .filter(line -> line.contains("/"))
                .forEach(line -> files.add(line.substring(line.indexOf('/'))));
        return files.stream()
                .filter(file -> folders.stream().anyMatch(each -> NamespaceMounts.isWithin(file, each)))
                .findFirst();
    }

    private static boolean isRunning(Path thread) throws IOException {
        String stat = text(thread, "stat");
        // After the name come: state, parent, process group, session, terminal, its process group, flags.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return fields.length > 6
                && !fields[0].matches("[ZX]")
                && (Long.parseLong(fields[6]) & (KERNEL_THREAD | EXITING)) == 0;
    }

    private static String text(Path folder, String name) throws IOException {
        return new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
    }

    private static List<Path> list(Path folder, String glob) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder, glob)) {
            stream.forEach(entries::add);
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
        return entries;
    }
}
