package berth.cli.doctor;

import berth.cli.config.PluginEndpoint;
import berth.cli.doctor.PluginCheck.Service;
import berth.client.plugin.install.DriverProbe;
import java.nio.file.Path;
import java.util.Optional;

/** Lends the doctor's check of a socket to {@code berth plugin install}. */
public final class GrpcDriverProbe implements DriverProbe {
    @Override
    public Optional<String> nodeProblem(Path socket) {
        return problem(socket, Service.NODE);
    }

    @Override
    public Optional<String> controllerProblem(Path socket) {
        return problem(socket, Service.CONTROLLER);
    }

    private static Optional<String> problem(Path socket, Service service) {
        CheckResult result = PluginCheck.run(new PluginEndpoint("driver", socket), service);
        return result.verdict() == CheckResult.Verdict.OK ? Optional.empty() : Optional.of(result.detail());
    }
}
