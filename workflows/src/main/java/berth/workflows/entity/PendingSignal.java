package berth.workflows.entity;

import berth.workflows.message.Message;
import berth.workflows.retry.RetryTable;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A message that its addressee has yet to get.
 *
 * @param retryAt absent until it has failed
 */
record PendingSignal(
        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type", defaultImpl = Message.Unknown.class)
        Message message,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int failures,
        @Nullable Instant retryAt) {
    boolean due(Instant now) {
        return retryAt == null || !retryAt.isAfter(now);
    }

    PendingSignal failed(Instant now) {
        return new PendingSignal(message, failures + 1, now.plus(RetryTable.backoff(failures + 1)));
    }

    PendingSignal dueNow(Instant now) {
        return due(now) ? this : new PendingSignal(message, failures, now);
    }
}
