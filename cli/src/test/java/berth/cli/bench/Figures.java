package berth.cli.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What has been measured, by section. */
final class Figures {
    record Figure(String section, String name, double value, String unit) {
        String row() {
            return "%-8s %-58s %9s %s"
                    .formatted(section, name, number(value), unit)
                    .stripTrailing();
        }
    }

    /** A line of the chart: milliseconds by a growing count, and those of the control at the same times. */
    record Curve(String panel, String name, SortedMap<Integer, Double> points, SortedMap<Integer, Double> control) {}

    private final List<Figure> figures = new ArrayList<>();
    private final Map<String, Curve> curves = new LinkedHashMap<>();
    private final Consumer<String> progress;
    private String section = "";

    Figures(Consumer<String> progress) {
        this.progress = progress;
    }

    static String number(double value) {
        int decimals = value == Math.rint(value) || value >= 100 ? 0 : value >= 10 ? 1 : 2;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    void enter(String name) {
        section = name;
    }

    void add(String name, double value, String unit) {
        Figure figure = new Figure(section, name, value, unit);
        figures.add(figure);
        progress.accept(figure.row());
    }

    void add(String name, ControlCluster.Pair pair) {
        add(name, pair.subject().median(), "ms");
        add("  the control meanwhile", pair.control().median(), "ms");
    }

    void plot(String panel, String name, int count, ControlCluster.Pair pair) {
        Curve curve = curves.computeIfAbsent(
                panel + name, absent -> new Curve(panel, name, new TreeMap<>(), new TreeMap<>()));
        curve.points().put(count, pair.subject().median());
        curve.control().put(count, pair.control().median());
    }

    /** Grouped by section, in the given order. */
    List<Figure> all(List<String> sections) {
        return figures.stream()
                .sorted(Comparator.comparing(figure -> sections.indexOf(figure.section())))
                .toList();
    }

    List<Curve> curves() {
        return List.copyOf(curves.values());
    }
}
