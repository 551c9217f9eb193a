package berth.workflows.entity;

import berth.model.id.ClusterId;
import berth.workflows.message.Message;
import berth.workflows.message.Stamp;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonSetter;
import org.jspecify.annotations.Nullable;

/** What an entity keeps in its workflow's memo and history, where readers get it without a worker. Its fields are stored data. */
@JsonPropertyOrder("schema") // So that a newer schema is refused before any field that it has changed.
public abstract class EntityState extends Tracked {
    /** Grows only when an older berth would misread the state. A new field or constant does not need that. */
    private static final int SCHEMA = 1;

    @SuppressWarnings("UnusedVariable") // Jackson writes it.
    private final int schema = SCHEMA;

    private Rules rules = Rules.FIRST;
    private final Outbox outbox = new Outbox();

    /** The last request came from an API that reads the history too. That of 0.1.0 reads only the memo. */
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    private boolean apiReadsHistory;

    private @Nullable EarlierExecution stepsIn;

    protected EntityState() {
        changed();
    }

    public abstract ClusterId cluster();

    public final Rules rules() {
        return rules;
    }

    public final void follow(Rules newer) {
        rules = newer;
    }

    public final boolean apiReadsHistory() {
        return apiReadsHistory;
    }

    /** Where its last steps can be seen, if not in its current run. */
    public final @Nullable EarlierExecution stepsIn() {
        return stepsIn;
    }

    public final void stepsIn(@Nullable EarlierExecution run) {
        stepsIn = run;
    }

    public final void askedBy(Stamp stamp) {
        apiReadsHistory = stamp.api() != null;
    }

    public final Outbox outbox() {
        return outbox;
    }

    public final void send(Message message) {
        outbox.add(message.workflowId(cluster()), message, rules);
    }

    @Override
    public boolean takeChanged() {
        boolean outboxChanged = outbox.takeChanged() && rules.has(Change.RETRY_SIGNALS);
        return super.takeChanged() || outboxChanged;
    }

    @JsonSetter("schema")
    @SuppressWarnings("UnusedMethod") // Jackson calls it.
    private void requireKnownSchema(int stored) {
        if (stored > SCHEMA) {
            throw new IllegalStateException(
                    "A newer berth stored this state, in schema %d; this one reads up to schema %d. Upgrade this process."
                            .formatted(stored, SCHEMA));
        }
    }
}
