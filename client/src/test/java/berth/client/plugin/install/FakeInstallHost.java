package berth.client.plugin.install;

import berth.client.plugin.install.systemd.HostCommand;
import berth.client.plugin.install.systemd.Systemctl;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine;

/** A host in a folder. Its systemd runs nothing, but a unit with the word "crash" in it does not stay up. */
public final class FakeInstallHost implements DriverProbe {
    public record Outcome(int exit, String out, String err) {}

    /** What systemctl was told, but for questions. */
    public final List<String> orders = new ArrayList<>();

    public final Set<String> running = new HashSet<>();
    /** The units of packages, and their files. */
    public final Map<String, String> packaged = new HashMap<>();

    public Optional<String> driverProblem = Optional.empty();
    public Consumer<String> afterOrder = order -> {};

    private final Path root;
    private final InstallHost host;

    public FakeInstallHost(Path root) {
        this.root = root;
        this.host = new InstallHost(root, new Systemctl(this::systemctl), () -> this);
        write("run/systemd/system/.keep", "");
        write("etc/systemd/system/.keep", "");
        write("proc/sys/kernel/hostname", "host-1\n");
        write("proc/1/mountinfo", "20 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n");
    }

    public FakeInstallHost withWorker(String file) {
        String node = file.equals("node.yaml") ? "node: n1\ndata-dir: " + path("data") + "\n" : "";
        write("etc/berth/" + file, node + "plugins-dir: " + path("plugins") + "\n");
        return this;
    }

    /** {@code plugin} is empty for a mount of which the worker has no record. */
    public void mount(String dataFolder, String volume, String plugin, String type) {
        write(dataFolder + "/node.json", "{}");
        String folder = dataFolder + "/volumes/" + volume;
        if (!plugin.isEmpty()) {
            write(folder + "/held.json", "{\"format\": 1, \"plugin\": \"" + plugin + "\"}");
        }
        String point = path(folder + "/stage").toString().replace(" ", "\\040");
        write("proc/1/mountinfo", read("proc/1/mountinfo") + "21 20 0:9 / " + point + " rw - " + type + " x rw\n");
    }

    /** {@code line} is split at spaces, and {@code exact} is not. */
    public Outcome install(String line, String... exact) {
        return execute(new InstallCommand(host), line, exact);
    }

    public Outcome uninstall(String line) {
        return execute(new UninstallCommand(host), line);
    }

    public Path path(String file) {
        return root.resolve(file);
    }

    public Path unit(String name) {
        return path("etc/systemd/system/berth-plugin-" + name + ".service");
    }

    public Path write(String file, String text) {
        try {
            Files.createDirectories(path(file).getParent());
            return Files.writeString(path(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String read(String file) {
        try {
            return Files.readString(path(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Optional<String> nodeProblem(Path socket) {
        return driverProblem;
    }

    @Override
    public Optional<String> controllerProblem(Path socket) {
        return driverProblem;
    }

    private static Outcome execute(Object command, String line, String... exact) {
        List<String> words = new ArrayList<>(List.of(line.split(" ")));
        words.addAll(List.of(exact));
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(words.toArray(String[]::new));
        return new Outcome(exit, out.toString(), err.toString());
    }

    private HostCommand systemctl(List<String> words) {
        String verb = words.get(1);
        String unit = words.get(words.size() - 1);
        if (verb.equals("show")) {
            return new HostCommand(
                    words,
                    0,
                    "FragmentPath=%s\nMainPID=%d\nExecMainStatus=7"
                            .formatted(packaged.getOrDefault(unit, ""), running.contains(unit) ? 42 : 0));
        }
        if (verb.equals("stop")) {
            running.remove(unit);
        } else if (verb.equals("enable") && !read("etc/systemd/system/" + unit).contains("crash")) {
            running.add(unit);
        }
        String order = String.join(" ", words.subList(1, words.size()));
        orders.add(order);
        afterOrder.accept(order);
        return new HostCommand(words, 0, "");
    }
}
