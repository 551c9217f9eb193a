package berth.cli;

import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;

@Command(
        name = "berth",
        description = "Attaches CSI volumes to hosts, durably, on Temporal.",
        mixinStandardHelpOptions = true,
        versionProvider = BerthCommand.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "%nNew here? \"berth demo\" moves a volume between two nodes on this machine.",
            "\"berth setup\" installs it on hosts, and \"berth prepare\" makes every command start faster."
        })
final class BerthCommand {
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = BerthCommand.class.getPackage().getImplementationVersion();
            return new String[] {"berth " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
