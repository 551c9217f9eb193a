package berth.activities.controller;

import berth.activities.plugin.DriverErrors;
import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.ValidateVolumeCapabilitiesRequest;
import berth.csi.v1.ValidateVolumeCapabilitiesResponse;
import berth.csi.v1.VolumeCapability;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import java.util.List;

/** Reads the answer to ValidateVolumeCapabilities. Status OK is no approval: only the confirmed capabilities are. */
final class CapabilityValidation {
    private CapabilityValidation() {}

    static Reply.Verdict judge(
            Call.Validate call,
            ValidateVolumeCapabilitiesRequest asked,
            ValidateVolumeCapabilitiesResponse answer,
            ResolvedSecrets secrets) {
        if (!answer.hasConfirmed()) {
            return answer.getMessage().isBlank()
                    ? unvalidated("neither confirmed nor refused its capabilities")
                    : refused(call, DriverErrors.shorten(secrets.redact(answer.getMessage())));
        }
        List<VolumeCapability> confirmed = answer.getConfirmed().getVolumeCapabilitiesList();
        if (confirmed.isEmpty()) {
            return unvalidated("confirmed it without naming a capability");
        }
        // Some drivers leave out the file system and the flags, so only the mode and the type are compared.
        return asked.getVolumeCapabilitiesList().stream()
                .filter(wanted -> confirmed.stream()
                        .noneMatch(each -> each.getAccessMode().equals(wanted.getAccessMode())
                                && (each.hasBlock() == wanted.hasBlock() || (!each.hasMount() && !each.hasBlock()))))
                .findFirst()
                .map(left -> refused(
                        call,
                        "it did not confirm " + left.getAccessMode().getMode()
                                + (left.hasBlock() ? " as block" : " as mount") + "."))
                .orElse(Reply.Verdict.YES);
    }

    static Reply.Verdict unvalidated(String because) {
        return new Reply.Verdict(null, "The volume was registered without validation: its driver " + because + ".");
    }

    private static Reply.Verdict refused(Call.Validate call, String why) {
        String detail = "Plugin %s cannot serve volume %s (%s) with these capabilities: %s"
                .formatted(call.spec().plugin(), call.volume(), call.externalId(), why);
        return new Reply.Verdict(new Problem(ProblemCode.DRIVER_REFUSED, detail), null);
    }
}
