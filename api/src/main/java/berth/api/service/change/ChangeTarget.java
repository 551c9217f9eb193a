package berth.api.service.change;

import java.util.List;

/**
 * Where a change waits its turn.
 *
 * @param subjects what it asks for or gives up; a request and the release of the same subject keep their order
 */
public record ChangeTarget(Lane lane, String workflowId, List<String> subjects) {
    /** Each has its own places, so that no crowd in one delays another. */
    public enum Lane {
        RENEWAL(64),
        /** Detaches, releases and orders to nodes. */
        RELEASE(64),
        /** More at once would only lengthen the workers' queue, in which the other lanes wait too. */
        OTHER(32);

        private final int places;

        Lane(int places) {
            this.places = places;
        }

        int places() {
            return places;
        }
    }

    public static ChangeTarget of(String workflowId) {
        return new ChangeTarget(Lane.OTHER, workflowId, List.of());
    }

    public static ChangeTarget of(Lane lane, String workflowId) {
        return new ChangeTarget(lane, workflowId, List.of(workflowId));
    }
}
