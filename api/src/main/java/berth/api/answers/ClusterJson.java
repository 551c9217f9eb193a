package berth.api.answers;

import berth.core.id.ClusterId;

/** A cluster in which a cluster worker has started. */
public record ClusterJson(ClusterId name) {}
