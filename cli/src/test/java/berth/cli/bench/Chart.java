package berth.cli.bench;

import berth.cli.bench.Figures.Curve;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Draws the curves as SVG, one panel beside the other. Every axis starts at zero, so flat means flat. */
final class Chart {
    private static final int PANEL = 420;
    private static final int HEIGHT = 280;
    private static final int LEFT = 60;
    private static final int RIGHT = PANEL - 30;
    private static final int TOP = 50;
    private static final int BOTTOM = HEIGHT - 50;
    private static final int TICKS = 4;
    private static final List<String> COLOURS = List.of("#0072b2", "#d55e00", "#009e73");

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    static String draw(List<Curve> curves) {
        List<String> panels = curves.stream().map(Curve::panel).distinct().toList();
        Chart chart = new Chart();
        int width = PANEL * Math.max(1, panels.size());
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d'",
                width, HEIGHT);
        chart.add("  font-family='sans-serif' font-size='12' fill='#333'>");
        chart.add("<title>Median latency as a cluster grows and ages</title>");
        chart.add("<rect width='100%%' height='100%%' fill='white'/>");
        for (String panel : panels) {
            chart.add("<g transform='translate(%d)'>", PANEL * panels.indexOf(panel));
            chart.panel(
                    panel,
                    curves.stream().filter(curve -> curve.panel().equals(panel)).toList());
            chart.add("</g>");
        }
        chart.add("</svg>");
        return chart.svg.toString();
    }

    private void panel(String title, List<Curve> curves) {
        double maxX =
                axisEnd(curves.stream().mapToDouble(curve -> curve.points().lastKey()));
        double maxY = axisEnd(curves.stream()
                .flatMap(curve -> Stream.concat(curve.points().values().stream(), curve.control().values().stream()))
                .mapToDouble(y -> y));
        for (int tick = 0; tick <= TICKS; tick++) {
            double share = (double) tick / TICKS;
            add("<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y(share), RIGHT);
            label(LEFT - 6, y(share) + 4, "end", Figures.number(maxY * share) + " ms");
            label(x(share), BOTTOM + 18, "middle", Figures.number(maxX * share));
        }
        label(x(0.5), BOTTOM + 38, "middle", title);
        label(RIGHT, 30, "end", "dashed: the control");
        for (int i = 0; i < curves.size(); i++) {
            String colour = COLOURS.get(i % COLOURS.size());
            curves.get(i)
                    .points()
                    .forEach((count, millis) -> add(
                            "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>",
                            x(count / maxX), y(millis / maxY), colour));
            add(
                    "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>",
                    line(curves.get(i).points(), maxX, maxY), colour);
            add(
                    "<polyline points='%s' fill='none' stroke='%s' stroke-dasharray='4'/>",
                    line(curves.get(i).control(), maxX, maxY), colour);
            add(
                    "<text x='%d' y='30' fill='%s' font-weight='bold'>%s</text>",
                    LEFT + 70 * i, colour, curves.get(i).name());
        }
    }

    private static String line(Map<Integer, Double> points, double maxX, double maxY) {
        return points.entrySet().stream()
                .map(point ->
                        String.format(Locale.ROOT, "%.1f,%.1f", x(point.getKey() / maxX), y(point.getValue() / maxY)))
                .collect(Collectors.joining(" "));
    }

    /** The least round number that covers the values and divides into round ticks. */
    private static double axisEnd(DoubleStream values) {
        double tick = values.max().orElseThrow() / TICKS;
        double unit = Math.pow(10, Math.floor(Math.log10(tick)));
        return TICKS
                * DoubleStream.of(1, 1.25, 2, 2.5, 5, 10)
                        .map(step -> step * unit)
                        .filter(step -> step >= tick)
                        .findFirst()
                        .orElseThrow();
    }

    private static double x(double share) {
        return LEFT + share * (RIGHT - LEFT);
    }

    private static double y(double share) {
        return BOTTOM - share * (BOTTOM - TOP);
    }

    private void label(double x, double y, String anchor, String text) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, text);
    }

    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
