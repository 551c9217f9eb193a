package berth.workflows.entity;

import berth.model.problem.ProblemCode;
import berth.model.text.Kebab;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** The life of a volume or a snapshot. */
public enum Phase {
    @JsonEnumDefaultValue
    CREATING,
    READY,
    DELETING,
    DELETED;

    public void requireCopyable(String subject) {
        if (this != READY) {
            throw ProblemCode.VOLUME_NOT_READY.refusal(
                    "%s is %s, and only one that is ready can be copied.", subject, Kebab.of(this));
        }
    }
}
