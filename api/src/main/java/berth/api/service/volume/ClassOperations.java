package berth.api.service.volume;

import static java.util.Objects.requireNonNull;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.lookup.EntityLookup;
import berth.io.SecretKeys;
import berth.model.id.ClassName;
import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.model.spec.VolumeFields;
import berth.temporal.EntityClient;
import berth.temporal.Page;
import berth.temporal.UpdateSender;
import berth.workflows.ledger.SavedClass;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Start;
import berth.workflows.volumeclass.ClassWorkflow;
import berth.workflows.volumeclass.rules.ClassRequest;
import berth.workflows.volumeclass.rules.ClassState;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Classes: defined, read and deleted. A volume has its own copy, so no change here reaches one. */
public final class ClassOperations {
    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final SecretKeys keys;

    public ClassOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender, SecretKeys keys) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.keys = keys;
    }

    public SavedClass get(ClusterId cluster, ClassName name) {
        return EntityLookup.inPath(ProblemCode.UNKNOWN_CLASS, () -> lookup.volumeClass(cluster, name));
    }

    public Page<SavedClass> list(ClusterId cluster, int limit, @Nullable String after) {
        return entities.list(Attributes.living(ClassWorkflow.TYPE, cluster), ClassState.class, limit, after)
                .map(page -> page.stream()
                        .flatMap(each -> each.state().saved().stream())
                        .sorted(Comparator.comparing(SavedClass::name))
                        .toList());
    }

    public CompletableFuture<ChangeResult<SavedClass>> put(ChangeContext change, ClassName name, GivenFields given) {
        return sender.submit(change, ChangeTarget.of(WorkflowIds.volumeClass(change.cluster(), name)), () -> {
            VolumeFields fields = given.sealed(keys);
            fields.requireOwnable();
            lookup.requireCluster(change.cluster());
            Optional.ofNullable(fields.plugin()).ifPresent(plugin -> lookup.plugin(change.cluster(), plugin));
            Optional.ofNullable(fields.node()).ifPresent(node -> lookup.node(change.cluster(), node));
            SavedClass stored = define(
                    change.cluster(),
                    name,
                    new ClassRequest(fields, given.secrets() == null, given.mountFlags() == null, change.stamp()));
            return CompletableFuture.completedFuture(new ChangeResult<>(requireNonNull(stored), true));
        });
    }

    public CompletableFuture<ChangeResult<ClassName>> delete(ChangeContext change, ClassName name) {
        return sender.submit(change, ChangeTarget.of(WorkflowIds.volumeClass(change.cluster(), name)), () -> {
            lookup.requireCluster(change.cluster());
            define(change.cluster(), name, new ClassRequest(null, false, false, change.stamp()));
            return CompletableFuture.completedFuture(new ChangeResult<>(name, true));
        });
    }

    /** Returns the class as the request left it. */
    public @Nullable SavedClass define(ClusterId cluster, ClassName name, ClassRequest request) {
        String workflowId = WorkflowIds.volumeClass(cluster, name);
        entities.read(workflowId, ClassState.class)
                .ifPresent(last -> entities.reviveIfTerminated(ClassWorkflow.TYPE, last, null));
        return sender.update(workflowId, () -> {
                    ClassWorkflow workflow = entities.starting(ClassWorkflow.class, cluster, workflowId, null);
                    return WorkflowClient.executeUpdateWithStart(
                            workflow::define,
                            request,
                            EntityClient.toCompletion(),
                            new WithStartWorkflowOperation<>(
                                    workflow::run, Start.fresh(new ClassState(cluster, name))));
                })
                .orElseThrow(() -> UpdateSender.stale(workflowId))
                .saved();
    }
}
