package berth.workflows.volume.rules;

import static java.util.Objects.requireNonNull;

import berth.model.csi.Capacity;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.report.UsageReading;
import berth.model.report.VolumeStats;
import berth.model.spec.AutoGrow;
import berth.model.spec.VolumeSpec;
import berth.model.text.Sizes;
import berth.workflows.volume.state.StorageState;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import java.time.Instant;

/** Grows a volume whose node has found it fuller than its {@code autoGrow} allows. */
public record FillUpkeep(VolumeState state, Instant now) {
    public void read(UsageReading reading) {
        StorageState storage = state.storage();
        VolumeStats.Usage bytes = reading.bytes();
        if (!state.autoGrowth().isNews(storage, bytes) || !new VolumeUsage(state).usesNode(reading.node())) {
            return;
        }
        VolumeSpec spec = state.spec();
        AutoGrow policy = requireNonNull(spec.autoGrow());
        if (bytes.percentUsed() < policy.whenUsed()) {
            state.autoGrowth().rearm();
            return;
        }
        long size = storage.capacityBytes() == 0 ? bytes.total() : storage.capacityBytes();
        long most = spec.capacity().max();
        long wanted = most == 0 ? policy.after(size) : Math.min(most, policy.after(size));
        try {
            if (wanted <= size) {
                throw ProblemCode.VOLUME_CONFLICT.refusal(
                        "It has reached its limit of %s. Raise %s, or free some space.",
                        Sizes.format(wanted), wanted == most ? "capacity.max" : "autoGrow.max");
            }
            Capacity capacity = new Capacity(wanted, most);
            SpecChanges.requireResizable(state, capacity, state.controller());
            state.autoGrowth()
                    .asked(
                            bytes.total(),
                            storage.askedToBe(
                                    spec.with(spec.mutableParameters(), spec.mount(), capacity, spec.credentials())));
            state.note(
                    "Asked to grow to %s, since it is %d%% full"
                            .formatted(Sizes.format(wanted), (int) bytes.percentUsed()),
                    reading.node(),
                    "autoGrow",
                    now);
        } catch (Refusal refusal) {
            state.autoGrowth().couldNot(bytes.total(), refusal.problem().detail());
            state.note("Cannot grow: " + refusal.problem().detail(), reading.node(), "autoGrow", now);
        }
    }
}
