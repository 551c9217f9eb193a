package berth.model.problem;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import org.jspecify.annotations.Nullable;

/** Each way to turn a request down, with its HTTP status. Users see the name in kebab case. */
public enum ProblemCode {
    MALFORMED(400),
    UNKNOWN_CLUSTER(404),
    UNKNOWN_VOLUME(404),
    UNKNOWN_ATTACHMENT(404),
    UNKNOWN_SNAPSHOT(404),
    UNKNOWN_OWNER(404),
    UNKNOWN_SCHEDULE(404),
    VOLUME_IN_USE(409),
    VOLUME_CONFLICT(409),
    VOLUME_DELETING(409),
    VOLUME_NOT_READY(409),
    VOLUME_TERMINATED(409),
    ATTACHMENT_CONFLICT(409),
    SNAPSHOT_CONFLICT(409),
    NODE_DRAINING(409),
    NODE_FENCED(409),
    NODE_ALIVE(409),
    NODE_IN_USE(409),
    STILL_MOUNTED(409),
    VOLUME_PROTECTED(409),
    NODE_CONFLICT(409),
    CLUSTER_FROZEN(409),
    /** A later request for the same thing got there first. */
    OVERTAKEN(409),
    UNKNOWN_NODE(422),
    UNKNOWN_PLUGIN(422),
    UNKNOWN_SOURCE(422),
    UNKNOWN_CLASS(422),
    NODE_REQUIRED(422),
    MISSING_CAPABILITY(422),
    DRIVER_REFUSED(422),
    ATTACH_FAILED(422),
    OUTSIDE_TOPOLOGY(422),
    NO_SECRET_KEY(422),
    TOO_MANY(429),
    /** The request was overtaken or took too long to arrive. Its sender, if still there, may send it afresh. */
    STALE_REQUEST(503),
    @JsonEnumDefaultValue
    UNAVAILABLE(503);

    private final int status;

    ProblemCode(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }

    /** A refusal whose detail is formatted from the arguments. */
    @SuppressWarnings("AnnotateFormatMethod") // Its annotation would be a dependency of this module.
    public Refusal refusal(String format, @Nullable Object... arguments) {
        return new Refusal(new Problem(this, format.formatted(arguments)));
    }
}
