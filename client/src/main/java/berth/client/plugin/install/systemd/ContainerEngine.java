package berth.client.plugin.install.systemd;

import static berth.model.text.InvalidInputException.quote;

import berth.client.command.CommandFailure;
import berth.client.plugin.install.recipe.DriverProcess;
import berth.model.text.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Podman or Docker, run in the foreground so that systemd sees the container end. */
public record ContainerEngine(Kind kind, Path program) implements DriverRuntime {
    private static final List<String> AWAIT_DETACHES_AT_SHUTDOWN = List.of(
            "sh", "-c", "test \"$(systemctl is-system-running)\" != stopping || berth await-detach --skip-docker");

    /** In the order of preference. Podman has no daemon that could stop before the detaches have finished. */
    public enum Kind {
        PODMAN,
        DOCKER;

        String program() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static ContainerEngine choose(@Nullable Kind asked) {
        Kind kind = asked != null
                ? asked
                : Stream.of(Kind.values())
                        .filter(each -> HostCommand.find(each.program()).isPresent())
                        .findFirst()
                        .orElse(Kind.PODMAN);
        return new ContainerEngine(kind, HostCommand.find(kind.program()).orElse(Path.of("/usr/bin", kind.program())));
    }

    @Override
    public boolean needsDocker() {
        return kind == Kind.DOCKER;
    }

    @Override
    public List<String> serviceLines(DriverProcess process, PluginLayout layout, Collection<String> credentialKeys) {
        String engine = program.toString();
        String container = layout.containerName(process.role());
        List<String> mounts = mounts(process, layout);

        List<List<String>> run = new ArrayList<>();
        // The host's network: a kernel mount keeps the network that it was made in, and must outlive the container.
        run.add(List.of(engine, "run", "--rm", "--name=" + container, "--network=host", "--log-driver=none"));
        if (kind == Kind.PODMAN) {
            run.add(List.of("--replace", "--cgroups=split"));
        }
        run.add(List.of(process.privileged() ? "--privileged" : "--security-opt=label=disable"));
        mounts.forEach(mount -> run.add(List.of("--volume=" + mount)));
        // Names alone. The engine takes the values from its environment, where other users cannot see them.
        run.add(Stream.concat(process.env().keySet().stream(), credentialKeys.stream())
                .distinct()
                .map(key -> "--env=" + key)
                .toList());
        process.engineArgs().forEach(arg -> run.add(List.of(arg)));
        run.add(List.of(image(process)));
        process.args().forEach(arg -> run.add(List.of(arg)));
        run.removeIf(List::isEmpty);

        List<String> makeSources = new ArrayList<>(List.of("mkdir", "-p"));
        mounts.forEach(mount -> makeSources.add(mount.substring(0, mount.indexOf(':'))));
        List<String> lines = new ArrayList<>();
        lines.add("ExecStartPre=-" + UnitSyntax.command(makeSources));
        lines.add("ExecStart=" + UnitSyntax.longCommand(run));
        if (needsDocker()) {
            lines.add("ExecStop=-" + UnitSyntax.command(AWAIT_DETACHES_AT_SHUTDOWN));
        }
        lines.add("ExecStop=-" + UnitSyntax.command(List.of(engine, "stop", container)));
        lines.add("ExecStopPost=-" + UnitSyntax.command(List.of(engine, "rm", "--force", container)));
        lines.add(needsDocker() ? "TimeoutStopSec=4min" : "Delegate=yes");
        return lines;
    }

    @Override
    public void prepare(DriverProcess process, Consumer<String> progress) {
        if (!Files.isExecutable(program)) {
            throw new CommandFailure(kind.program() + " is not installed. Install Podman or Docker and name it with"
                    + " --engine, or run the driver's program with --exec.");
        }
        String image = image(process);
        if (HostCommand.run(List.of(program.toString(), "image", "inspect", image))
                        .exit()
                != 0) {
            progress.accept("Pulling " + image + ".");
            HostCommand.run(List.of(program.toString(), "pull", "--quiet", image))
                    .succeeded();
        }
    }

    private static List<String> mounts(DriverProcess process, PluginLayout layout) {
        List<String> mounts = new ArrayList<>(List.of(samePath(layout.socketDir())));
        if (process.role().mountsVolumes()) {
            mounts.addAll(List.of(samePath(layout.dataDir()) + ":rshared", "/dev:/dev"));
        }
        mounts.addAll(process.mounts());
        return mounts;
    }

    private static String samePath(Path folder) {
        return folder + ":" + folder;
    }

    private static String image(DriverProcess process) {
        String image = process.image();
        if (image == null) {
            throw new InvalidInputException("The recipe names no image. Give --image or --exec.");
        }
        if (!image.matches("\\w[\\w.:/@-]*")) {
            throw new InvalidInputException(
                    quote(image) + " is not the name of an image. Put the driver's arguments after --.");
        }
        return image;
    }
}
