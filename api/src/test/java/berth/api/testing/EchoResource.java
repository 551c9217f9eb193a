package berth.api.testing;

import berth.api.auth.AdminOnly;
import berth.api.auth.Open;
import berth.api.resources.ChangeParams;
import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.model.text.Names;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Stands behind the HTTP layer in its tests, and says what reached it. */
@Path("/")
@Produces("application/json")
public final class EchoResource {
    private static final String VOLUME = "clusters/{cluster}/volumes/{volume}";

    public record Note(@Nullable String text) {}

    public record Echo(
            String volume, @Nullable String text, @Nullable String by, long waitMillis, Instant at) {}

    public final AtomicInteger waiting = new AtomicInteger();
    public final CompletableFuture<Note> release = new CompletableFuture<>();

    @GET
    @Path("open")
    @Open
    public Note open() {
        return new Note("open");
    }

    @GET
    @Path("bug")
    @RolesAllowed("reader")
    public Note bug() {
        throw new IllegalStateException("an internal detail");
    }

    @GET
    @Path(VOLUME)
    @RolesAllowed("reader")
    public Echo get(@PathParam("volume") String volume) {
        return new Echo(Names.require(volume, "volume"), null, null, 0, Instant.EPOCH);
    }

    @PUT
    @Path(VOLUME)
    @RolesAllowed("user")
    public Echo put(@PathParam("volume") String volume, Note note, @BeanParam ChangeParams change) {
        ChangeContext context = change.context();
        return new Echo(
                volume, note.text(), context.stamp().by(), context.maxWait().toMillis(), Instant.EPOCH);
    }

    @DELETE
    @Path(VOLUME)
    @RolesAllowed("user")
    public Note delete(@QueryParam("force") @AdminOnly boolean force) {
        return new Note(force ? "forced" : "asked");
    }

    @PUT
    @Path("slow")
    @RolesAllowed("user")
    public CompletionStage<ChangeResult<Note>> slow(@BeanParam ChangeParams change) {
        waiting.incrementAndGet();
        return change.answer(release.thenApply(note -> new ChangeResult<>(note, true)), note -> note);
    }
}
