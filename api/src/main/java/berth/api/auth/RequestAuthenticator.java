package berth.api.auth;

import berth.api.problem.ProblemException;
import io.dropwizard.auth.Authenticator;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/** Identifies a caller by a request's headers. An empty result means that the token is unknown. */
public interface RequestAuthenticator extends Authenticator<HttpFields, Caller> {
    static RequestAuthenticator of(@Nullable Path tokensFile, String listenHost) {
        return tokensFile == null ? new LoopbackAuthenticator(listenHost) : new TokenAuthenticator(tokensFile);
    }

    /** Throws {@link ProblemException} if the sender may not even see the open routes. */
    default void checkSender(HttpFields headers) {}

    /** Throws {@link ProblemException} if there is no token, or it cannot be checked. */
    @Override
    Optional<Caller> authenticate(HttpFields headers);
}
