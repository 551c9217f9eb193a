package berth.api.auth;

import berth.api.problem.ProblemException;
import berth.model.text.InvalidInputException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/**
 * Without tokens, every local caller is an admin. A foreign web page could use a local browser to call the API, so
 * requests are refused if their Origin is foreign or, as after DNS rebinding, their Host is.
 */
final class LoopbackAuthenticator implements RequestAuthenticator {
    private static final Caller LOCAL = new Caller("local", Role.ADMIN, List.of());

    private final Pattern localHost;

    LoopbackAuthenticator(String listenHost) {
        // Any port will do: a tunnel changes it.
        localHost = Pattern.compile(
                "(localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1]|" + Pattern.quote(listenHost) + ")(:\\d{1,5})?",
                Pattern.CASE_INSENSITIVE);
    }

    @Override
    public void checkSender(HttpFields headers) {
        String host = headers.get(HttpHeader.HOST);
        if (host != null && !localHost.matcher(host).matches()) {
            throw refusal("foreign-host", "for host", host, "Address it as localhost or 127.0.0.1");
        }
        for (String origin : headers.getValuesList(HttpHeader.ORIGIN)) {
            if (!origin.equalsIgnoreCase("http://" + host) && !origin.equalsIgnoreCase("https://" + host)) {
                throw refusal("foreign-origin", "from the pages of", origin, "Use its own pages or a client");
            }
        }
    }

    @Override
    public Optional<Caller> authenticate(HttpFields headers) {
        return Optional.of(LOCAL);
    }

    private static ProblemException refusal(String code, String relation, String value, String remedy) {
        return new ProblemException(
                403,
                code,
                "Without tokens the API takes no requests %s %s. %s, or start it with --tokens-file."
                        .formatted(relation, InvalidInputException.quote(value), remedy));
    }
}
