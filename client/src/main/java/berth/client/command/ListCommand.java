package berth.client.command;

import berth.client.output.Table;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiRoute;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** A command that prints a list as a table. */
public abstract class ListCommand extends ReportCommand {
    @Option(
            names = {"-q", "--quiet"},
            order = 78,
            description = "Print only the first column, with no heading.")
    protected boolean quiet;

    /** Prints all pages; {@code none} is said if they are empty. */
    protected final <T> int list(ApiRoute<T> route, String none, Function<List<T>, Table> table) {
        List<ApiAnswer<T>> items = api().listAnswers(route);
        return print(items.stream().map(ApiAnswer::json).toList(), () -> {
            Table rows = table.apply(items.stream().map(ApiAnswer::body).toList());
            if (quiet) {
                rows.firstColumn().forEach(this::say);
            } else if (items.isEmpty()) {
                note(none);
            } else {
                rows.print(out(), "");
            }
        });
    }
}
