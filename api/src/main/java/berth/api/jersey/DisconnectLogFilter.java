package berth.api.jersey;

import com.google.common.base.Throwables;
import java.util.logging.Logger;
import org.eclipse.jetty.io.EofException;

/** Drops the stack trace that Jersey logs when a caller disconnects before its answer, as at a Ctrl-C. */
public final class DisconnectLogFilter {
    /** Held here, since java.util.logging forgets the settings of a logger that nobody holds. */
    private static final Logger JERSEY = Logger.getLogger("org.glassfish.jersey.server.ServerRuntime$Responder");

    private DisconnectLogFilter() {}

    public static void install() {
        JERSEY.setFilter(entry -> entry.getThrown() == null
                || Throwables.getCausalChain(entry.getThrown()).stream().noneMatch(EofException.class::isInstance));
    }
}
