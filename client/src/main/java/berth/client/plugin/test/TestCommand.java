package berth.client.plugin.test;

import berth.client.command.CommandFailure;
import berth.client.command.ExitCodes;
import berth.client.command.KeyValueOptions;
import berth.client.command.LocalCommand;
import berth.client.output.CellFormat;
import berth.client.output.TerminalText;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiOptions;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.client.run.SignalHandlers;
import berth.model.rest.cluster.PluginJson;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "test",
        description = {
            "Take a driver through all that it advertises, on scratch volumes that it then deletes.",
            "Run it as root on a node, so that it can check the data too."
        },
        footer = {
            "  berth plugin test local",
            "  berth plugin test nfs --class shared --node web-1 --node web-2",
            "  berth plugin test s3 --parameter mounter=s3fs --secrets-ref s3 --json"
        })
public final class TestCommand extends LocalCommand {
    private static final Set<String> STOP_SIGNALS = Set.of("HUP", "INT", "TERM");
    private static final int KILLED_BY_SIGNAL = 128;

    @Parameters(paramLabel = "NAME", description = "The plugin.")
    private String name = "";

    @Option(
            names = "--node",
            paramLabel = "NAME",
            order = 1,
            description = "The node on this host. Repeat it for the node to move to. (All that have the plugin.)")
    private List<String> nodes = new ArrayList<>();

    @Mixin
    private final ScratchOptions volumes = new ScratchOptions();

    @Option(
            names = "--snapshot-parameter",
            paramLabel = "KEY=VALUE",
            order = 60,
            description = "A driver's parameter for the snapshot. Repeatable.")
    private List<String> snapshotParameters = new ArrayList<>();

    // Longer than a call's default deadline, so that a call which outlasts that is seen to.
    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            order = 80,
            description = "How long each step may take, up to 10m (3m).")
    private String wait = "3m";

    @Mixin
    private final ApiOptions connection = new ApiOptions();

    private final Waiter waiter = new Waiter();
    private volatile int signal;

    @Override
    protected int run() {
        TestReport report;
        try {
            report = test();
        } catch (ApiException e) {
            print(e.json(), () -> {});
            throw new CommandFailure(e.getMessage() + (e.status() == 401 ? " " + ApiOptions.HOW_TO_GIVE_A_TOKEN : ""));
        }
        print(report, () -> report.print(out(), connectionFlags()));
        if (signal != 0) {
            return KILLED_BY_SIGNAL + signal;
        }
        return report.succeeded() ? ExitCodes.DONE : ExitCodes.FAILED;
    }

    /** Throws only before it has made anything. */
    private TestReport test() {
        Duration limit = limit();
        Map<String, String> forSnapshot = KeyValueOptions.parse(snapshotParameters, "--snapshot-parameter");
        VolumeBodyBuilder body = volumes.parse(warning -> note("berth: warning: " + warning));

        ApiClient api = connection.connect();
        PluginJson plugin = api.get(ApiRoute.plugin(name));
        Diagnosis diagnosis = new Diagnosis(api.get(ApiRoute.pluginSettings(name)));
        Optional<ClassJson> volumeClass = volumes.volumeClass(api, name);
        List<String> chosen = nodes.isEmpty()
                ? TestNodes.all(api, name, volumeClass.map(ClassJson::node).orElse(null))
                : TestNodes.named(api, name, nodes);
        volumes.defaultSize(body, volumeClass);

        Changes changes = new Changes(api, limit, waiter, diagnosis, err());
        Scratch scratch =
                new Scratch(changes, RawJson.of(body.node(chosen.get(0)).build(name)));
        SignalHandlers.catchAll(this::caught);
        note("Testing plugin " + name + " on " + chosen.get(0) + ". Scratch names start with " + scratch.id() + ".");
        List<TestReport.Row> rows = new CheckRunner(diagnosis, waiter, row -> note(row.name() + ": " + row.result()))
                .run(
                        new VolumeChecks(scratch, new DataChecks(waiter, limit), diagnosis, chosen),
                        forSnapshot,
                        new DeleteCheck(api, name, scratch, diagnosis, waiter));
        return new TestReport(
                name,
                plugin.driver(),
                plugin.version(),
                rows,
                changes.warnings(),
                scratch.leftovers(connectionFlags()));
    }

    private Duration limit() {
        Duration limit = Durations.parse(wait, "--wait");
        if (limit.isZero() || limit.compareTo(ApiClient.LONGEST_WAIT) > 0) {
            throw new InvalidInputException("--wait must be more than 0s, and at most 10m.");
        }
        return limit;
    }

    private void caught(String signalName, int number) {
        if (STOP_SIGNALS.contains(signalName)) {
            boolean first = signal == 0;
            signal = number;
            waiter.interrupt();
            note(first ? "Cleaning up. Interrupt again to stop waiting for that." : "No longer waiting.");
        }
    }

    private String connectionFlags() {
        return CellFormat.join(connection.flagsGiven(), flag -> " " + TerminalText.shellWord(flag), "");
    }
}
