package berth.model.rest.cluster;

/** The answer of an API that can work. */
public record HealthJson(String status) {}
