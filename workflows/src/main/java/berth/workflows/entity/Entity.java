package berth.workflows.entity;

import berth.model.report.TimelineEntry;
import berth.workflows.activity.Step;
import berth.workflows.message.Message;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The rules of one long-lived workflow. It has no clock and does no I/O: events come in with their time, and out come
 * steps to run and messages to send. One loop drives every kind.
 */
public interface Entity {
    EntityState memo();

    /** What has happened since this was last asked. The history keeps it, for readers that have no worker. */
    default List<TimelineEntry> takeEvents() {
        return List.of();
    }

    /** It decides which commands are written, so a new answer needs a {@link Change}. */
    default MemoLag memoLag() {
        return MemoLag.NEVER;
    }

    /** A few lines of Markdown for the web UI. */
    String details(Instant now);

    /** Draws the consequences of the events so far, and of the time. */
    default void settle(Instant now) {}

    /** Takes the next step that may start, and records that it has. */
    default Optional<Step> begin(Instant now) {
        return Optional.empty();
    }

    /** False once a running step should be cancelled. */
    default boolean stillWants(Step step) {
        return true;
    }

    default void succeeded(Step step, Reply reply, Instant now) {}

    default void failed(Step step, StepFailure failure, Instant now) {}

    /** The addressee's workflow is not running. {@code forGood} is false if it may run again. */
    default void undeliverable(Message message, boolean forGood, Instant now) {}

    /** Goes on from the memo of a run that was terminated at {@code endedAt}, which may lag behind what was done. */
    default void recover(Instant endedAt, Instant now) {}

    /** When time alone next changes something. */
    default Optional<Instant> nextWake(Instant now) {
        return Optional.empty();
    }

    /** What is due at a time that {@link #nextWake} gave, for the web UI. */
    default String wakeSummary(Instant at, Instant now) {
        return "Look again";
    }

    default boolean ended() {
        return false;
    }

    /** A word to search by. Each change of it costs a write to the visibility store. */
    default Status status() {
        return Status.READY;
    }

    /** The values of the search attribute for state. */
    enum Status {
        CREATING,
        READY,
        STUCK,
        DELETING;

        public static Status of(Phase phase, boolean stuck) {
            return stuck
                    ? STUCK
                    : switch (phase) {
                        case CREATING -> CREATING;
                        case READY -> READY;
                        case DELETING, DELETED -> DELETING;
                    };
        }
    }
}
