package berth.client.plugin.install;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Asks a driver directly whether it is ready. The API cannot: what it knows may be of the driver's last run, or of
 * another host's controller. Clients link no gRPC, so the program supplies this as a service.
 */
public interface DriverProbe {
    /** Why the socket has no ready node service behind it; empty if it has. */
    Optional<String> nodeProblem(Path socket);

    /** Why the socket has no ready controller service behind it; empty if it has. */
    Optional<String> controllerProblem(Path socket);
}
