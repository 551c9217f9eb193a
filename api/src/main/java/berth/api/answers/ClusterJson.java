package berth.api.answers;

import berth.model.id.ClusterId;

/** A cluster in which a cluster worker has started. */
public record ClusterJson(ClusterId name) {}
