package berth.cli.setup;

import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "node",
        description = "Set up a further host from the control host's join file. It can be repeated.",
        abbreviateSynopsis = true,
        footer = {"%nExample:", "  ssh root@berth.example.com cat /etc/berth/join.json | berth setup node -"})
final class NodeSetupCommand extends HostSetupCommand {
    @Parameters(
            paramLabel = "JOIN_FILE",
            arity = "0..1",
            description = "A copy of /etc/berth/join.json, or - for standard input. Needed the first time.")
    private @Nullable Path joinFile;

    @Override
    SetupRecord plan(HostFiles files) {
        Optional<SetupRecord> earlier = SetupRecord.read(files, false);
        JoinFile join = joinFile != null
                ? JoinFile.read(joinFile)
                : earlier.map(before -> JoinFile.of(before.access(), files))
                        .orElseThrow(() -> new InvalidInputException("Name the join file: a copy of the control host's "
                                + HostFiles.etc(JoinFile.FILE) + "."));
        SetupRecord setup = record(false, join.access(), earlier, files);
        join.copyTo(files);
        return setup;
    }

    @Override
    void prepare(SetupRecord setup, HostFiles files) throws IOException {
        if (!Files.exists(files.locate(SetupRecord.FILE))) {
            new ClusterProbe(setup, files).requireFreeName();
        }
    }

    @Override
    List<String> nextSteps(SetupRecord setup) {
        return List.of("Next, give it the cluster's drivers: berth plugin install --help");
    }
}
