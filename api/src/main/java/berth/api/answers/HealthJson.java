package berth.api.answers;

/** The answer of an API that can work. */
public record HealthJson(String status) {}
