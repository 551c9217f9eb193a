package berth.workflows.volume.plan;

import static java.util.Objects.requireNonNull;

import berth.model.csi.AccessType;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.step.Call;
import berth.workflows.step.SendWindow;
import berth.workflows.volume.state.Attachment;

/** The inputs of the steps of {@link PublishSequence}, from the terms that were frozen for the node. */
final class PublishInputs {
    private PublishInputs() {}

    static Call.ControllerPublish controllerPublish(Task task, SendWindow window) {
        PlacementTerms terms = requireNonNull(task.onNode().terms());
        return new Call.ControllerPublish(
                window,
                task.state().id(),
                task.externalId(),
                requireNonNull(terms.csiNodeId()),
                terms.controllerCapability(),
                task.spec().mount(),
                terms.readOnly(),
                task.storage().context(),
                task.spec().credentials());
    }

    static Call.NodePublish nodePublish(Task task, SendWindow window) {
        Attachment attachment = task.forAttachment();
        // A restore leaves the directory as its workload has it.
        boolean owns = !attachment.everReady()
                && !attachment.spec().readOnly()
                && attachment.spec().capability().accessType() == AccessType.MOUNT;
        return new Call.NodePublish(
                window,
                task.site(),
                attachment.name(),
                attachment.spec().capability(),
                attachment.spec().readOnly(),
                task.storage().context(),
                task.onNode().publishContext(),
                task.holding(),
                owns ? task.spec().ownership() : null);
    }

    static Call.NodeExpand nodeExpand(Task task, SendWindow window) {
        Attachment attachment = task.forAttachment();
        return new Call.NodeExpand(
                window,
                task.site(),
                attachment.name(),
                task.storage().confirmedCapacity(),
                attachment.spec().capability(),
                task.holding());
    }

    static Call.NodeUnpublish nodeUnpublish(Task task, SendWindow window) {
        return new Call.NodeUnpublish(window, task.site(), task.forAttachment().name(), isLastUse(task));
    }

    static Call.NodeUnstage nodeUnstage(Task task, SendWindow window) {
        return new Call.NodeUnstage(window, task.site(), isLastUse(task));
    }

    static Call.ControllerUnpublish controllerUnpublish(Task task, SendWindow window) {
        return new Call.ControllerUnpublish(
                window,
                task.state().id(),
                task.externalId(),
                requireNonNull(task.onNode().publishedAs()),
                task.spec().mount(),
                task.spec().credentials());
    }

    /** While another attachment is in use on the node, as in a repair, the volume stays there whatever this step does. */
    private static boolean isLastUse(Task task) {
        return task.state().wantedOn(task.onNode()).stream().noneMatch(Attachment::everReady);
    }
}
