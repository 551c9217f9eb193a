package berth.api.jersey;

import berth.api.service.change.ChangeResult;
import berth.model.rest.ProblemJson;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.ext.WriterInterceptor;
import jakarta.ws.rs.ext.WriterInterceptorContext;
import java.io.IOException;
import org.eclipse.jetty.http.HttpStatus;

/** Finishes each answer: 202 for an unfinished change, the problem's code for the audit log, a newline for shells. */
public final class AnswerFilter implements ContainerResponseFilter, WriterInterceptor {
    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        if (response.getEntity() instanceof ChangeResult<?> result) {
            response.setStatus(result.finished() ? HttpStatus.OK_200 : HttpStatus.ACCEPTED_202);
            response.setEntity(result.value());
        } else if (response.getEntity() instanceof ProblemJson problem) {
            RequestState.of(request).refused(problem.code());
        }
    }

    @Override
    public void aroundWriteTo(WriterInterceptorContext answer) throws IOException {
        answer.proceed();
        if (answer.getEntity() instanceof Record) {
            answer.getOutputStream().write('\n');
        }
    }
}
