package berth.api.service.change;

/** The state of a change when its wait ended. If it is not finished, the work goes on. */
public record ChangeResult<T>(T value, boolean finished) {}
