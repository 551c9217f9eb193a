package berth.api.service.attachment;

import berth.model.problem.Refusal;
import berth.workflows.volume.view.AttachmentView;

/** The refusal of an attach that was accepted and then failed. */
public final class AttachFailure extends Refusal {
    private final AttachmentView attachment;

    AttachFailure(Refusal refusal, AttachmentView attachment) {
        super(refusal.problem());
        this.attachment = attachment;
    }

    public AttachmentView attachment() {
        return attachment;
    }
}
