package berth.cli.e2e;

import berth.cli.install.ProjectFolder;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The shell blocks under one heading of a page of the manual, each as its lines. */
record RunbookSection(List<List<String>> blocks) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```sh\n(.*?)^ *```");

    static RunbookSection of(String page, String heading) {
        String section = Stream.of(ProjectFolder.read(page).split("(?m)^## "))
                .filter(each -> each.startsWith(heading + "\n"))
                .findFirst()
                .orElseThrow();
        return new RunbookSection(BLOCK.matcher(section)
                .results()
                .map(block -> block.group(1).lines().map(String::strip).toList())
                .toList());
    }
}
