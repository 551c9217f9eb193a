package berth.api.testing;

import berth.api.access.Role;
import berth.api.route.AdminOnly;
import berth.api.route.Needs;
import berth.api.route.Open;
import berth.api.service.change.ChangeContext;
import berth.model.text.Names;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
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
    @Needs(Role.READER)
    public Note bug() {
        throw new IllegalStateException("an internal detail");
    }

    @GET
    @Path(VOLUME)
    @Needs(Role.READER)
    public Echo get(@PathParam("volume") String volume) {
        return new Echo(Names.require(volume, "volume"), null, null, 0, Instant.EPOCH);
    }

    @PUT
    @Path(VOLUME)
    @Needs(Role.USER)
    public CompletableFuture<Echo> put(@PathParam("volume") String volume, Note note, @Context ChangeContext change) {
        return CompletableFuture.completedFuture(
                new Echo(volume, note.text(), change.by(), change.maxWait().toMillis(), Instant.EPOCH));
    }

    @DELETE
    @Path(VOLUME)
    @Needs(Role.USER)
    public Note delete(@QueryParam("force") @AdminOnly boolean force) {
        return new Note(force ? "forced" : "asked");
    }

    @PUT
    @Path("slow")
    @Needs(Role.USER)
    public CompletableFuture<Note> slow() {
        waiting.incrementAndGet();
        return release.copy();
    }
}
