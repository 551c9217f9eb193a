package berth.cli.config;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** A command that takes the configuration files of other commands, and skips the keys that only they use. */
public interface ReadsOthersFiles {
    List<CommandSpec> others();
}
