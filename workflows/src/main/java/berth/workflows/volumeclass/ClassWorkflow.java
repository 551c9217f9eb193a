package berth.workflows.volumeclass;

import berth.model.secret.Sealed;
import berth.workflows.ledger.SavedClass;
import berth.workflows.protocol.Start;
import berth.workflows.volumeclass.rules.ClassRequest;
import berth.workflows.volumeclass.rules.ClassState;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A class of volumes. A PUT or a DELETE starts it. */
@WorkflowInterface
public interface ClassWorkflow {
    String TYPE = "Class";

    @WorkflowMethod(name = TYPE)
    void run(Start<ClassState> start);

    /** {@code saved} is absent after a DELETE. */
    record Outcome(@Nullable SavedClass saved) {}

    @UpdateMethod
    Outcome define(ClassRequest request);

    @UpdateValidatorMethod(updateName = "define")
    void checkDefine(ClassRequest request);

    /** Swaps sealed secrets, by their texts, for the same secrets under another key. */
    @UpdateMethod
    void reseal(Map<String, Sealed> replacements);
}
