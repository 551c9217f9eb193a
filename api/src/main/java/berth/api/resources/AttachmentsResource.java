package berth.api.resources;

import berth.api.auth.AdminOnly;
import berth.api.mapping.BodyParser;
import berth.api.mapping.OrGone;
import berth.api.mapping.VolumeAnswers;
import berth.api.problem.ProblemException;
import berth.api.service.Services;
import berth.api.service.attachment.AttachFailure;
import berth.api.service.attachment.AttachmentOperations;
import berth.api.service.change.ChangeResult;
import berth.api.service.lookup.TraceLinks;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.VolumeId;
import berth.model.rest.common.GoneJson;
import berth.model.rest.common.ListJson;
import berth.model.rest.volume.AttachmentBody;
import berth.model.rest.volume.AttachmentJson;
import berth.model.text.Names;
import berth.workflows.volume.view.AttachmentView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Attachments. */
@Path("/v1/clusters/{cluster}")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Attachments")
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
    @RolesAllowed("reader")
    @Operation(summary = "List attachments")
    public ListJson<AttachmentJson> listAttachments(
            @PathParam("cluster") ClusterId cluster,
            @QueryParam("node") @Parameter(description = "Only those on this node.") @Nullable NodeId node,
            @QueryParam("owner") @Parameter(description = "Only those of this owner.") @Nullable OwnerName owner,
            @QueryParam("state") @Parameter(description = "Only those in this state.")
                    AttachmentView.@Nullable State state,
            @BeanParam PageParams page) {
        AttachmentOperations.Filter filter = new AttachmentOperations.Filter(node, owner, state);
        return page.answer(
                (limit, after) -> attachments.list(cluster, filter, limit, after), each -> json(cluster, each));
    }

    @GET
    @Path(ONE)
    @RolesAllowed("reader")
    @Operation(summary = "Read an attachment")
    public AttachmentJson getAttachment(
            @PathParam("cluster") ClusterId cluster,
            @PathParam("volume") VolumeId volume,
            @PathParam("attachment") AttachmentName name) {
        return json(cluster, attachments.get(cluster, volume, name));
    }

    @PUT
    @Path(ONE)
    @RolesAllowed("user")
    @Operation(summary = "Attach a volume to a node")
    public CompletionStage<ChangeResult<AttachmentJson>> attach(
            @BeanParam ChangeParams change,
            @PathParam("volume") VolumeId volume,
            @PathParam("attachment") AttachmentName name,
            AttachmentBody body) {
        var work = attachments
                .put(change.context(), volume, name, BodyParser.attachment(body))
                .exceptionallyCompose(
                        failure -> CompletableFuture.failedFuture(withAttachment(change.cluster(), failure)));
        return change.answer(work, made -> json(change.cluster(), made));
    }

    @DELETE
    @Path(ONE)
    @RolesAllowed("user")
    @Operation(summary = "Detach")
    public CompletionStage<ChangeResult<OrGone<AttachmentJson>>> detach(
            @BeanParam ChangeParams change,
            @PathParam("volume") VolumeId volume,
            @PathParam("attachment") AttachmentName name,
            @QueryParam("uid") @Parameter(description = "Detach only the attachment with this uid.") @Nullable
                    String uid,
            @QueryParam("force")
                    @AdminOnly
                    @Parameter(description = "Give up on a call that the driver keeps refusing. Needs the admin role.")
                    boolean force) {
        return change.answer(
                attachments.delete(
                        change.context(), volume, name, uid == null ? null : Names.require(uid, "uid"), force),
                last -> new OrGone<>(
                        last.map(each -> json(change.cluster(), each)),
                        new GoneJson(null, name.value(), volume.value(), AttachmentJson.DETACHED)));
    }

    private Throwable withAttachment(ClusterId cluster, Throwable failure) {
        if (failure.getCause() instanceof AttachFailure refusal) {
            return ProblemException.of(refusal, json(cluster, refusal.attachment()));
        }
        return failure;
    }

    private AttachmentJson json(ClusterId cluster, AttachmentView attachment) {
        return VolumeAnswers.attachment(attachment, traces.of(cluster));
    }
}
