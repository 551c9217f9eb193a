package berth.api.route;

import berth.api.json.Problem;
import berth.api.json.ProblemException;
import berth.model.problem.Refusal;
import berth.model.text.InvalidInputException;
import jakarta.ws.rs.NotAllowedException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where an exception becomes an answer. */
final class ProblemMapper implements ExceptionMapper<Throwable> {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemMapper.class);

    @Override
    public Response toResponse(Throwable thrown) {
        if (thrown instanceof NotAllowedException e) {
            String allowed = String.join(", ", new TreeSet<>(e.getResponse().getAllowedMethods()));
            return answer(Problem.of(405, "method-not-allowed", "This path has no such method. Use " + allowed + "."))
                    .header(HttpHeaders.ALLOW, allowed)
                    .build();
        }
        return answer(problemOf(thrown)).build();
    }

    private static Problem problemOf(Throwable thrown) {
        // Futures and Jersey's parameter handling both wrap what was thrown.
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProblemException e) {
                return e.problem();
            } else if (cause instanceof Refusal e) {
                return Problem.of(e);
            } else if (cause instanceof InvalidInputException e) {
                return Problem.malformed(String.valueOf(e.getMessage()));
            } else if (cause instanceof NotFoundException) {
                return Problem.noSuchRoute();
            }
        }
        LOG.error("A request failed", thrown);
        return Problem.internal();
    }

    private static Response.ResponseBuilder answer(Problem problem) {
        Response.ResponseBuilder response =
                Response.status(problem.status()).type(Problem.MEDIA_TYPE).entity(problem);
        problem.headers().forEach(response::header);
        return response;
    }
}
