package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.id.NodeId;
import berth.workflows.effect.Effect;
import berth.workflows.effect.RetryState;
import berth.workflows.step.StepKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A step that is owed, before its input is put together. {@code lane} is absent for a step on the volume itself. */
record Task(
        StepKind kind,
        @Nullable NodePlacement lane,
        @Nullable Attachment attachment) {
    static Task of(StepKind kind) {
        return new Task(kind, null, null);
    }

    @Nullable
    NodeId node() {
        return lane == null ? null : lane.node();
    }

    /** The effect of each of its calls, in their order. */
    List<Effect> effects(StorageState storage) {
        return switch (kind) {
            case RESERVE_ID, RELEASE_ID -> List.of(storage.reserved);
            case VALIDATE -> List.of(storage.validated);
            case CREATE, DELETE -> List.of(storage.exists);
            case EXPAND -> List.of(storage.growth);
            case MODIFY -> List.of(storage.modification);
            case CONTROLLER_PUBLISH, CONTROLLER_UNPUBLISH -> List.of(requireNonNull(lane).controller);
            case STAGE_AND_PUBLISH -> List.of(requireNonNull(lane).stage, requireNonNull(attachment).target);
            case PUBLISH, UNPUBLISH -> List.of(requireNonNull(attachment).target);
            case NODE_EXPAND -> List.of(requireNonNull(requireNonNull(lane).growth));
            case UNPUBLISH_AND_UNSTAGE -> List.of(requireNonNull(attachment).target, requireNonNull(lane).stage);
            case UNSTAGE -> List.of(requireNonNull(lane).stage);
            case CREATE_SNAPSHOT, DELETE_SNAPSHOT -> throw new IllegalStateException("not a step of a volume: " + kind);
        };
    }

    @Nullable
    RetryState trouble(StorageState storage) {
        return effects(storage).stream()
                .map(effect -> effect.trouble(kind.undoes()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
