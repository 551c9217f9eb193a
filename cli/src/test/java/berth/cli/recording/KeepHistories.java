package berth.cli.recording;

import berth.testkit.os.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What {@code testkit/keep-histories} runs: copies enough runs of a recording to cover every trait in it. */
public final class KeepHistories {
    private KeepHistories() {}

    public static void main(String[] names) throws IOException {
        Path root = Path.of(System.getProperty("berth.root"));
        for (String name : names) {
            keep(
                    root.resolve(HistoryFiles.RECORDED).resolve(name),
                    root.resolve(HistoryFiles.KEPT).resolve(name));
        }
    }

    /** Takes the run with the most uncovered traits for its size, until none is left. Never adds to a kept folder. */
    private static void keep(Path recorded, Path kept) throws IOException {
        Map<Path, Set<String>> uncovered = new TreeMap<>();
        Folders.walk(recorded).stream()
                .filter(Files::isRegularFile)
                .forEach(file -> uncovered.put(file, HistoryShape.traits(HistoryFiles.read(file))));
        Comparator<Path> byWorth = Comparator.comparingDouble(
                file -> (double) uncovered.get(file).size() / file.toFile().length());
        int runs = uncovered.size();
        int copied = 0;
        Files.createDirectory(kept);
        while (!uncovered.isEmpty()) {
            Path best = Collections.max(uncovered.keySet(), byWorth);
            Set<String> covered = uncovered.remove(best);
            uncovered.values().forEach(traits -> traits.removeAll(covered));
            uncovered.values().removeIf(Set::isEmpty);
            Files.copy(best, kept.resolve(best.getFileName()));
            copied++;
        }
        System.out.printf("Kept %d of %d runs in %s%n", copied, runs, kept);
    }
}
