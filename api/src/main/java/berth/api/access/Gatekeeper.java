package berth.api.access;

import berth.api.json.ProblemException;
import java.nio.file.Path;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/** Decides from a request's headers who is asking. Both checks refuse with a {@link ProblemException}. */
public interface Gatekeeper {
    static Gatekeeper of(@Nullable Path tokensFile, String listenHost) {
        return tokensFile == null ? new LoopbackOnly(listenHost) : new BearerTokens(tokensFile);
    }

    /** Applies to every request, those for open pages too. */
    default void checkSender(HttpFields headers) {}

    Caller identify(HttpFields headers);
}
