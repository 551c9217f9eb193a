package berth.api.service.change;

import java.util.List;

/**
 * Where a change waits its turn.
 *
 * @param subjects what it asks for or gives up; a request and the release of the same subject keep their order
 */
public record ChangeTarget(Lane lane, String workflowId, List<String> subjects) {
    /**
     * Each has its own places, so that no crowd in one delays another. More places would only lengthen the worker's
     * sticky queue, in which renewals wait too. Once that is longer than its number of polls, the SDK polls no other.
     */
    public enum Lane {
        RENEWAL(64),
        /** Detaches, releases and orders to nodes. */
        RELEASE(16),

        OTHER(12);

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
