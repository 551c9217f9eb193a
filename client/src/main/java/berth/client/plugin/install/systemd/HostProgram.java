package berth.client.plugin.install.systemd;

import static berth.model.text.InvalidInputException.quote;

import berth.client.command.CommandFailure;
import berth.client.plugin.install.recipe.DriverProcess;
import berth.model.text.InvalidInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** A driver that is a program on the host. */
public record HostProgram(Path program) implements DriverRuntime {
    public HostProgram {
        if (!program.toString().matches("[^\"'\\\\$\\p{Cc}]*")) {
            throw new InvalidInputException("--exec " + quote(program.toString())
                    + " has a quote, a backslash, a $ or a control character in its path. Move it, or link to it.");
        }
    }

    /** A program that is not there yet keeps its path, so that a dry run works anywhere. */
    public static HostProgram named(String program) {
        if (program.contains("/")) {
            return new HostProgram(Path.of(program).toAbsolutePath().normalize());
        }
        return new HostProgram(HostCommand.find(program)
                .orElseThrow(() -> new InvalidInputException("--exec " + quote(program)
                        + " is not on the PATH. Give the program's path, and its arguments after --.")));
    }

    @Override
    public boolean needsDocker() {
        return false;
    }

    @Override
    public List<String> serviceLines(DriverProcess process, PluginLayout layout, Collection<String> credentialKeys) {
        List<String> words = new ArrayList<>(List.of(program.toString()));
        words.addAll(process.args());
        return List.of(
                "ExecStart=" + UnitSyntax.command(words),
                "# No Protect* or Private* setting: each would keep the driver's mounts from the host.");
    }

    @Override
    public void prepare(DriverProcess process, Consumer<String> progress) {
        if (HostCommand.find(program.toString()).isEmpty()) {
            throw new CommandFailure("--exec " + quote(program.toString())
                    + " is no executable file. Give the program's path, and its arguments after --.");
        }
    }
}
