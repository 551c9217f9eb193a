package berth.workflows.protocol;

import berth.model.id.ClusterId;
import berth.model.id.Id;
import berth.model.text.Kebab;
import berth.workflows.entity.Entity;
import io.temporal.common.SearchAttributeKey;
import java.util.List;

/** The search attributes and the memo key. Names have no quotes, so they stand in a query as they are. */
public final class Attributes {
    public static final SearchAttributeKey<String> CLUSTER = SearchAttributeKey.forKeyword("BerthCluster");
    public static final SearchAttributeKey<String> PLUGIN = SearchAttributeKey.forKeyword("BerthPlugin");
    public static final SearchAttributeKey<String> STATE = SearchAttributeKey.forKeyword("BerthState");
    public static final String MEMO = "state";
    public static final String RUNNING = "ExecutionStatus = 'Running'";

    public static final List<SearchAttributeKey<String>> ALL = List.of(CLUSTER, PLUGIN, STATE);

    private Attributes() {}

    public static String is(SearchAttributeKey<String> key, Id value) {
        return key.getName() + " = '" + value.value() + "'";
    }

    /** Being created, being deleted, or stuck. */
    public static String unsettled() {
        return STATE.getName() + " != '" + Kebab.of(Entity.Status.READY) + "'";
    }

    /** A cluster's workflows of one type that run, or were terminated and can be recovered. */
    public static String living(String type, ClusterId cluster) {
        return "WorkflowType = '" + type + "' AND " + is(CLUSTER, cluster)
                + " AND ExecutionStatus IN ('Running', 'Terminated')";
    }
}
