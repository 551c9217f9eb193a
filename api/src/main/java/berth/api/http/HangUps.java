package berth.api.http;

import com.google.common.base.Throwables;
import java.util.logging.Logger;
import org.eclipse.jetty.io.EofException;

/** Jersey logs a stack trace for each caller that hung up before its answer, which is only someone's Ctrl-C. */
final class HangUps {
    /** Held here, since java.util.logging forgets the settings of a logger that nobody holds. */
    private static final Logger JERSEY = Logger.getLogger("org.glassfish.jersey.server.ServerRuntime$Responder");

    private HangUps() {}

    static void keepOutOfTheLog() {
        JERSEY.setFilter(entry -> entry.getThrown() == null
                || Throwables.getCausalChain(entry.getThrown()).stream().noneMatch(EofException.class::isInstance));
    }
}
