package berth.model.rest.cluster;

/** A cluster in which a cluster worker has started. */
public record ClusterJson(String name) {}
