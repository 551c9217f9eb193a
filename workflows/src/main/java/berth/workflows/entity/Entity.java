package berth.workflows.entity;

import berth.model.id.ClusterId;
import berth.workflows.message.Message;
import berth.workflows.step.Reply;
import berth.workflows.step.Step;
import berth.workflows.step.StepFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The state of one long-lived workflow, and its rules. It has no clock and does no I/O: events come in with their
 * time, and out come steps to run and notices to send. One loop drives every kind. Its fields are stored data.
 */
public abstract class Entity {
    /** For a later version to migrate by. */
    @SuppressWarnings("UnusedVariable")
    private int schema = 1;

    private final transient List<Message> notices = new ArrayList<>();
    private transient boolean changed = true;

    public abstract ClusterId cluster();

    /** A few lines of Markdown for the web UI. */
    public abstract String details(Instant now);

    /** Draws the consequences of the events so far, and of the time. */
    public void settle(Instant now) {}

    /** Takes the next step that may start, and records that it has. */
    public Optional<Step> begin(Instant now) {
        return Optional.empty();
    }

    /** False once a running step should be cancelled. */
    public boolean stillWants(Step step) {
        return true;
    }

    public void succeeded(Step step, Reply reply, Instant now) {}

    public void failed(Step step, StepFailure failure, Instant now) {}

    /** The addressee's workflow is closed. {@code forGood} is false for a volume that can be recovered. */
    public void undeliverable(Message notice, boolean forGood, Instant now) {}

    /** Goes on from the memo of a run that was terminated at {@code endedAt}, which may lag behind what was done. */
    public void recover(Instant endedAt, Instant now) {}

    /** When time alone next changes something. */
    public Optional<Instant> nextWake(Instant now) {
        return Optional.empty();
    }

    /** What is due at a time that {@link #nextWake} gave, for the web UI. */
    public String wakeSummary(Instant at, Instant now) {
        return "Look again";
    }

    public boolean ended() {
        return false;
    }

    /** A word to search by. Each change of it costs a write to the visibility store. */
    public Status status() {
        return Status.READY;
    }

    /** What readers get without a worker. */
    public Object memo() {
        return this;
    }

    public final List<Message> takeNotices() {
        List<Message> taken = List.copyOf(notices);
        notices.clear();
        return taken;
    }

    /** Whether the memo must be written again. */
    public boolean takeChanged() {
        boolean was = changed;
        changed = false;
        return was;
    }

    protected void send(Message notice) {
        notices.add(notice);
    }

    protected void changed() {
        changed = true;
    }

    /** The values of the search attribute for state. */
    public enum Status {
        CREATING,
        READY,
        STUCK,
        DELETING;

        public static Status of(Phase phase, boolean troubled) {
            return troubled
                    ? STUCK
                    : switch (phase) {
                        case CREATING -> CREATING;
                        case READY -> READY;
                        case DELETING, DELETED -> DELETING;
                    };
        }
    }
}
