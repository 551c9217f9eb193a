package berth.workflows.volumeclass;

import berth.model.secret.Sealed;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.runtime.EntityLoop;
import berth.workflows.volumeclass.rules.ClassRequest;
import berth.workflows.volumeclass.rules.ClassState;
import java.util.Map;

/** One run of a class's workflow. */
public final class ClassRun implements ClassWorkflow {
    private final EntityLoop<ClassState> loop;

    public ClassRun(Start<ClassState> start) {
        loop = new EntityLoop<>(start);
    }

    @Override
    public void run(Start<ClassState> start) {
        loop.run();
    }

    @Override
    public void checkDefine(ClassRequest request) {
        RefusalFailures.validate(() -> loop.entity().check(request, EntityLoop.now()));
    }

    @Override
    public Outcome define(ClassRequest request) {
        loop.apply(now -> loop.entity().define(request, now));
        return new Outcome(loop.entity().saved().orElse(null));
    }

    @Override
    public void reseal(Map<String, Sealed> replacements) {
        loop.apply(now -> loop.entity().reseal(replacements));
    }
}
