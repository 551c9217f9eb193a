package berth.api.service.status;

import berth.model.rest.volume.VolumeOverviewJson;
import berth.workflows.effect.Effect;
import berth.workflows.entity.Phase;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import java.util.List;

/** Where a volume stands in CSI's sequence of states, on each node that it uses. */
final class CsiSequence {
    private CsiSequence() {}

    static List<VolumeOverviewJson.Sequence> of(VolumeState volume) {
        return volume.placements().stream()
                .filter(placement -> new VolumeUsage(volume).usesNode(placement.node()))
                .map(placement ->
                        new VolumeOverviewJson.Sequence(placement.node().value(), stages(volume, placement)))
                .toList();
    }

    private static List<VolumeOverviewJson.Stage> stages(VolumeState volume, NodePlacement placement) {
        PlacementTerms terms = placement.terms();
        return List.of(
                new VolumeOverviewJson.Stage("created", volume.phase() == Phase.CREATING ? "maybe" : "yes", false),
                stage(
                        "controller-published",
                        terms == null || terms.csiNodeId() != null,
                        List.of(placement.controller())),
                stage("staged", terms == null || terms.stages(), List.of(placement.stage())),
                stage(
                        "published",
                        true,
                        volume.admittedOn(placement).stream()
                                .map(Attachment::target)
                                .toList()));
    }

    private static VolumeOverviewJson.Stage stage(String name, boolean applies, List<Effect> effects) {
        String state = effects.stream().noneMatch(Effect::needsUndo)
                ? "no"
                : effects.stream().allMatch(Effect::done) ? "yes" : "maybe";
        return new VolumeOverviewJson.Stage(
                name, applies ? state : "skipped", effects.stream().anyMatch(Effect::failing));
    }
}
