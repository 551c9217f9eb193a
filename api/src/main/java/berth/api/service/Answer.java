package berth.api.service;

/** The state of a change when its wait ended. If it is not finished, the work goes on. */
public record Answer<T>(T value, boolean finished) {}
