package berth.api.jersey;

import berth.api.problem.ProblemException;
import berth.model.problem.Refusal;
import berth.model.rest.ProblemJson;
import berth.model.text.InvalidInputException;
import jakarta.ws.rs.NotAllowedException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where an exception in Jersey becomes an answer. */
public final class ProblemMapper implements ExceptionMapper<Throwable> {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemMapper.class);

    @Override
    public Response toResponse(Throwable thrown) {
        if (thrown instanceof NotAllowedException e) {
            String allowed = String.join(", ", new TreeSet<>(e.getResponse().getAllowedMethods()));
            return answer(new ProblemException(
                            405, "method-not-allowed", "This path has no such method. Use " + allowed + "."))
                    .header(HttpHeaders.ALLOW, allowed)
                    .build();
        }
        return answer(problemOf(thrown)).build();
    }

    private static ProblemException problemOf(Throwable thrown) {
        // Futures and Jersey's parameter handling both wrap what was thrown.
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProblemException e) {
                return e;
            } else if (cause instanceof Refusal e) {
                return ProblemException.of(e, null);
            } else if (cause instanceof InvalidInputException e) {
                return ProblemException.malformed(String.valueOf(e.getMessage()));
            } else if (cause instanceof NotFoundException) {
                return ProblemException.noSuchRoute();
            }
        }
        LOG.error("A request failed", thrown);
        return ProblemException.internal();
    }

    private static Response.ResponseBuilder answer(ProblemException refusal) {
        Response.ResponseBuilder response = Response.status(refusal.problem().status())
                .type(ProblemJson.MEDIA_TYPE)
                .entity(refusal.problem());
        refusal.headers().forEach(response::header);
        return response;
    }
}
