package berth.client.run;

import berth.client.output.TerminalText;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiOptions;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code berth run}. */
@Command(
        name = "run",
        description = "Attach volumes, run a command, and detach them.",
        customSynopsis = "berth run --volume ID[:ro]... [OPTIONS] -- COMMAND...",
        modelTransformer = RunCommand.OptionsComeFirst.class,
        sortOptions = false,
        usageHelpWidth = 100,
        parameterListHeading = "%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  berth run --volume db --node node-1 -- sh -c 'date >> \"$BERTH_VOLUME_DB/log\"'",
            "  berth run --volume db --volume seeds:ro --node node-2 --queue -- ./serve",
            "  berth run --volume db --keep-running --stop-signal INT --stop-timeout 1m -- ./postgres.sh"
        })
public final class RunCommand implements Callable<Integer> {
    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(20);
    private static final Duration SHORTEST_LEASE = Duration.ofSeconds(5);
    private static final Duration LONGEST_LEASE = Duration.ofHours(24);
    private static final Duration BUSY_AT_START = Duration.ofSeconds(15);
    private static final Duration RECONNECT = Duration.ofSeconds(1);

    @Option(
            names = {"-v", "--volume"},
            paramLabel = "ID[:ro]",
            required = true,
            order = 1,
            description = "A volume, whose path the command finds in BERTH_VOLUME_<ID>. Repeatable.")
    private List<String> volumes = new ArrayList<>();

    @Option(names = "--node", paramLabel = "NODE", order = 2, description = "This host's node (BERTH_NODE).")
    private @Nullable String node;

    @Option(names = "--queue", order = 3, description = "Be a standby: start when the volumes' holder leaves.")
    private boolean queue;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            order = 4,
            description = "From 5s to 24h (20s). The command outlives an outage of three quarters of it; after a kill"
                    + " the volumes are free within it and 10s more.")
    private @Nullable String lease;

    @Option(
            names = "--keep-running",
            order = 6,
            description = "Take no lease: no outage stops the command, and only its end or a fence frees the volumes.")
    private boolean keepRunning;

    @Option(
            names = "--stop-signal",
            paramLabel = "SIGNAL",
            order = 7,
            description = "What the command gets when its volumes are lost, and in place of a SIGTERM (TERM).")
    private String stopSignal = StopPolicy.TERM;

    @Option(
            names = "--stop-timeout",
            paramLabel = "DURATION",
            order = 8,
            description = "From the stop signal to SIGKILL, up to 1h (5s; after a SIGTERM, never).")
    private @Nullable String stopTimeout;

    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            order = 5,
            description = "Give up if the volumes are not attached by then (10m; with --queue, never).")
    private @Nullable String wait;

    @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "The program and its arguments.")
    private List<String> command = new ArrayList<>();

    @Mixin
    private final ApiOptions connection = new ApiOptions();

    @Option(
            names = {"-h", "--help"},
            order = 99,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        OwnedVolumes.Request request = request();
        ApiClient api = connection.connect();
        Runnable inTime = deadline();
        try {
            ProgramLauncher.requireRunnable(command.get(0));
            try (CommandSupervisor supervisor = new CommandSupervisor(
                    ProgramLauncher.launchLine(command),
                    connection.privateVariables(),
                    request.stop(),
                    new Watchdog(keepRunning ? connection.asVariables() : Map.of(), keepRunning),
                    this::note)) {
                SignalHandlers.catchAll(supervisor::onSignal);
                return run(api, request, supervisor, () -> {
                    supervisor.requireWanted();
                    inTime.run();
                });
            }
        } catch (RunFailure e) {
            note(e.getMessage());
            return e.exitCode();
        } catch (ApiException e) {
            note(e.getMessage() + (e.status() == 401 ? " " + ApiOptions.HOW_TO_GIVE_A_TOKEN : ""));
            return ExitCode.SOFTWARE;
        }
    }

    private int run(ApiClient api, OwnedVolumes.Request request, CommandSupervisor supervisor, Runnable stillWanted)
            throws InterruptedException {
        // No answer at all is most likely a wrong address, which should be said at once.
        long giveUpAt = System.nanoTime() + BUSY_AT_START.toNanos();
        OwnedVolumes owned =
                open(api, request, stillWanted, e -> e.status() != 0 && (queue || System.nanoTime() - giveUpAt < 0));
        while (true) {
            OptionalInt exit;
            boolean released;
            try {
                exit = attachAndRun(owned, supervisor, stillWanted);
            } finally {
                released = owned.release(supervisor.nextRequestToEnd());
            }
            if (exit.isPresent()) {
                return exit.getAsInt() == ExitCode.OK && !released ? ExitCode.SOFTWARE : exit.getAsInt();
            }
            owned = open(api, request, stillWanted, e -> true);
        }
    }

    /** Returns the command's exit code, or nothing if this standby is to queue again. */
    private OptionalInt attachAndRun(OwnedVolumes owned, CommandSupervisor supervisor, Runnable stillWanted)
            throws InterruptedException {
        if (keepRunning) {
            supervisor.guard(owned.owner());
        }
        Map<String, String> paths;
        try {
            paths = owned.attach(stillWanted);
        } catch (RunFailure e) {
            stillWanted.run();
            if (!queue || !owned.hold().hasLapsed()) {
                throw e;
            }
            // The command has not started, so nothing must be stopped, and the standby can queue again.
            note(e.getMessage() + " This standby joins the queue again once the API answers.");
            return OptionalInt.empty();
        }
        return OptionalInt.of(supervisor.run(owned.owner(), owned.hold(), paths));
    }

    private OwnedVolumes open(
            ApiClient api, OwnedVolumes.Request request, Runnable stillWanted, Predicate<ApiException> retry)
            throws InterruptedException {
        String said = "";
        while (true) {
            try {
                return new OwnedVolumes(api, request, err());
            } catch (ApiException e) {
                if (!e.isTransient() || !retry.test(e)) {
                    throw e;
                }
                if (!e.getMessage().equals(said)) {
                    said = e.getMessage();
                    note(said + " Trying again.");
                }
                Thread.sleep(RECONNECT.toMillis());
                stillWanted.run();
            }
        }
    }

    private OwnedVolumes.Request request() {
        String here = connection.node(node);
        Duration term = lease == null ? DEFAULT_LEASE : Durations.parse(lease, "--lease");
        if (term.compareTo(SHORTEST_LEASE) < 0 || term.compareTo(LONGEST_LEASE) > 0) {
            throw new InvalidInputException("--lease must be from 5s to 24h.");
        }
        if (keepRunning && lease != null) {
            note("--lease has no effect with --keep-running.");
        }
        return new OwnedVolumes.Request(
                VolumeArgument.parseAll(volumes),
                here,
                keepRunning ? null : term,
                queue,
                StopPolicy.parse(stopSignal, stopTimeout));
    }

    /** Throws once {@code --wait} has passed. */
    private Runnable deadline() {
        if (wait == null && queue) {
            return () -> {};
        }
        Duration limit = wait == null ? ApiClient.LONGEST_WAIT : Durations.parse(wait, "--wait");
        long start = System.nanoTime();
        return () -> {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) > 0) {
                throw new RunFailure("The volumes were not attached within " + Durations.format(limit)
                        + ", so the command was not run. Give --wait more time.");
            }
        };
    }

    private PrintWriter err() {
        return spec.commandLine().getErr();
    }

    private void note(String line) {
        err().println("berth: " + TerminalText.printable(line));
        err().flush();
    }

    /** Ends berth's options at the command's first word, even without {@code --}. */
    static final class OptionsComeFirst implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec run) {
            run.parser().stopAtPositional(true);
            return run;
        }
    }
}
