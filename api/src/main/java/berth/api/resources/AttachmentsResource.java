package berth.api.resources;

import berth.api.access.Role;
import berth.api.answers.AttachmentJson;
import berth.api.answers.GoneJson;
import berth.api.answers.ListJson;
import berth.api.answers.OrGone;
import berth.api.json.Doc;
import berth.api.json.Problem;
import berth.api.json.ProblemException;
import berth.api.requests.AttachmentBody;
import berth.api.route.AdminOnly;
import berth.api.route.Needs;
import berth.api.route.Outcome;
import berth.api.route.Paging;
import berth.api.service.Services;
import berth.api.service.attachment.AttachFailure;
import berth.api.service.attachment.AttachmentOperations;
import berth.api.service.change.ChangeContext;
import berth.api.service.lookup.TraceLinks;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.VolumeId;
import berth.workflows.volume.view.AttachmentView;
import com.fasterxml.jackson.annotation.JsonValue;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Attachments. */
@Path("/v1/clusters/{cluster}")
@Produces(MediaType.APPLICATION_JSON)
public final class AttachmentsResource {
    private static final String ONE = "volumes/{volume}/attachments/{attachment}";

    private final AttachmentOperations attachments;
    private final TraceLinks traces;

    AttachmentsResource(Services services) {
        attachments = services.attachments();
        traces = services.traces();
    }

    @GET
    @Path("attachments")
    @Needs(Role.READER)
    @Doc("List attachments")
    public ListJson<AttachmentJson> listAttachments(
            @PathParam("cluster") ClusterId cluster,
            @QueryParam("node") @Doc("Only those on this node.") @Nullable NodeId node,
            @QueryParam("owner") @Doc("Only those of this owner.") @Nullable OwnerName owner,
            @QueryParam("state") @Doc("Only those in this state.") AttachmentView.@Nullable State state,
            @Context Paging paging) {
        AttachmentOperations.Filter filter = new AttachmentOperations.Filter(node, owner, state);
        return ListJson.of(
                attachments.list(cluster, filter, paging.limit(), paging.after()), each -> json(cluster, each));
    }

    @GET
    @Path(ONE)
    @Needs(Role.READER)
    @Doc("Read an attachment")
    public AttachmentJson getAttachment(
            @PathParam("cluster") ClusterId cluster,
            @PathParam("volume") VolumeId volume,
            @PathParam("attachment") AttachmentName name) {
        return json(cluster, attachments.get(cluster, volume, name));
    }

    @PUT
    @Path(ONE)
    @Needs(Role.USER)
    @Doc("Attach a volume to a node")
    public CompletableFuture<Outcome<AttachmentJson>> attach(
            @Context ChangeContext change,
            @PathParam("volume") VolumeId volume,
            @PathParam("attachment") AttachmentName name,
            AttachmentBody body) {
        return Outcome.of(attachments.put(change, volume, name, body.toWish()), made -> json(change.cluster(), made))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explained(change.cluster(), failure)));
    }

    @DELETE
    @Path(ONE)
    @Needs(Role.USER)
    @Doc("Detach")
    public CompletableFuture<Outcome<OrGone<AttachmentJson>>> detach(
            @Context ChangeContext change,
            @PathParam("volume") VolumeId volume,
            @PathParam("attachment") AttachmentName name,
            @QueryParam("uid") @Doc("Detach only the attachment with this uid.") @Nullable Uid uid,
            @QueryParam("force") @AdminOnly @Doc("Give up on a call that the driver keeps refusing.") boolean force) {
        return Outcome.of(
                attachments.delete(change, volume, name, uid == null ? null : uid.value(), force),
                last -> new OrGone<>(
                        last.map(each -> json(change.cluster(), each)), GoneJson.attachment(volume, name)));
    }

    /** Checked like a name, since it is stored in the volume's history. */
    public record Uid(@JsonValue String value) {}

    private Throwable explained(ClusterId cluster, Throwable failure) {
        if (failure.getCause() instanceof AttachFailure refusal) {
            return new ProblemException(Problem.of(refusal).about(json(cluster, refusal.attachment())));
        }
        return failure;
    }

    private AttachmentJson json(ClusterId cluster, AttachmentView attachment) {
        return AttachmentJson.of(attachment, traces.volume(cluster, attachment.volume()));
    }
}
