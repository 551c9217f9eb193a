package berth.client.output;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Aligned columns. An empty cell shows as a hyphen, so that awk still finds the ones after it. */
public final class Table {
    private static final int GAP = 2;

    private final List<List<String>> rows = new ArrayList<>();

    /** The first row is the heading, if there is to be one. */
    public Table row(@Nullable String... cells) {
        rows.add(Arrays.stream(cells).map(Table::shown).collect(Collectors.toCollection(ArrayList::new)));
        return this;
    }

    /** A row of a name and its value, left out if the value is absent or empty. */
    public Table field(String name, @Nullable String value) {
        return value == null || value.isEmpty() ? this : row(name, value);
    }

    /** Adds a last column, with a cell for each row after the heading, unless all its cells are empty. */
    public Table columnIfAny(String heading, List<String> cells) {
        if (cells.stream().anyMatch(cell -> !cell.isEmpty())) {
            for (int row = 0; row < rows.size(); row++) {
                rows.get(row).add(shown(row == 0 ? heading : cells.get(row - 1)));
            }
        }
        return this;
    }

    /** Without its heading. */
    public List<String> firstColumn() {
        return rows.stream().skip(1).map(row -> row.get(0)).toList();
    }

    public void print(PrintWriter out, String indent) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], width(row.get(column)));
            }
        }
        // One write: a line at a time would flush 10,000 times for 10,000 volumes.
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            text.append(indent);
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                boolean last = column == row.size() - 1;
                text.append(cell).append(last ? "\n" : " ".repeat(widths[column] - width(cell) + GAP));
            }
        }
        out.print(text);
        out.flush();
    }

    private static String shown(@Nullable String cell) {
        return cell == null || cell.isEmpty() ? "-" : TerminalText.printable(cell);
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
